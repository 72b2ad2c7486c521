import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { HandMove } from "../../core/gate/mapping.ts";
import { Problem } from "../parts/action.tsx";
import { driveProblem, held, letGo, press } from "./attending.ts";

const TITLES: [HandMove, string][] = [
  ["turn-left", "Turn left"],
  ["forward", "Forward"],
  ["turn-right", "Turn right"],
];

/** It stays where it is while the cards above it change, since a finger is on it. */
export function DrivePad(): VNode {
  useEffect(() => letGo, []);
  return (
    <div class="foot stack">
      <Problem text={driveProblem.value} />
      <fieldset class="drive-pad" aria-label="Hold a button to drive">
        {TITLES.map(([move, title]) => (
          <button
            key={move}
            type="button"
            aria-pressed={held.value === move}
            onPointerDown={({ button }) => button === 0 && press(move)}
            onKeyDown={({ key, repeat }) => key === " " && !repeat && press(move)}
            onPointerUp={letGo}
            onPointerLeave={letGo}
            onPointerCancel={letGo}
            onKeyUp={letGo}
            onBlur={() => held.value === move && letGo()}
            onContextMenu={(event) => event.preventDefault()}
          >
            {title}
          </button>
        ))}
      </fieldset>
    </div>
  );
}
