// Numbered answers, each a button in a card and a pin on the map.
import type { VNode } from "preact";
import type { Point } from "../../core/geometry/geometry.ts";
import { SteadyButton } from "../parts/steady-button.tsx";
import { isOnScreen, toScreen, type View } from "../plan/view.ts";

export interface Choice {
  label: string;
  at: Point | undefined;
  choose(): void;
}

export function ChoiceList({ choices }: { choices: Choice[] }): VNode {
  return (
    <>
      {choices.map(({ label, choose }, index) => (
        <SteadyButton key={index} class="choice" onClick={choose}>
          <span class="number">{index + 1}</span> {label}
        </SteadyButton>
      ))}
    </>
  );
}

export function ChoicePins({ choices, view }: { choices: Choice[]; view: View }): VNode {
  return (
    <>
      {choices.map(({ label, at, choose }, index) => {
        const point = at && toScreen(view, at);
        if (!point || !isOnScreen(view, point)) return null;
        const style = { left: `${point.x}px`, top: `${point.y}px` };
        return (
          <button
            key={index}
            type="button"
            class="pin"
            style={style}
            aria-label={`${index + 1} ${label}`}
            onClick={choose}
          >
            {index + 1}
          </button>
        );
      })}
    </>
  );
}
