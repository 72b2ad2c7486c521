import type { VNode } from "preact";
import { isPauseCommand, isStopCommand } from "../../core/language/stop-command.ts";
import { status, you } from "../link/live.ts";
import { places } from "../link/site-map.ts";
import { pauseRobot, stopRobot } from "../link/stop.ts";
import { Card } from "../parts/fields.tsx";
import { Icon, IconButton } from "../parts/icon.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { besideButtons, mendedText } from "../parts/wording.ts";
import { ask, exchange, typed } from "./conversation.ts";

const EXAMPLES = 3;

export function AskBox(): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    const text = typed.value.trim();
    if (text === "") return;
    typed.value = "";
    // A phone's keyboard would hide the answer.
    if (matchMedia("(pointer: coarse)").matches) (document.activeElement as HTMLElement | null)?.blur();
    if (isStopCommand(text)) stopRobot();
    else if (isPauseCommand(text)) pauseRobot();
    else void ask(text);
  };
  return (
    <form class="foot row" onSubmit={submit}>
      <input
        aria-label="Instruction"
        placeholder="Tell the robot where to go"
        autocomplete="off"
        enterkeyhint="send"
        value={typed.value}
        onInput={(event) => {
          typed.value = event.currentTarget.value;
        }}
      />
      <button type="submit" class="round primary" aria-label="Send">
        <Icon name="send" />
      </button>
    </form>
  );
}

export function Exchange(): VNode | null {
  if (!exchange.value) return null;
  const { said, again, answer, refusal, statusThen } = exchange.value;
  const dismiss = (): void => {
    exchange.value = undefined;
  };
  if (answer === undefined) return said ? <p class="card quiet">Reading “{said}”…</p> : null;
  const mended = refusal && statusThen && status.value && mendedText(refusal, statusThen, status.value);
  return (
    <div class="card row" role="alert">
      <div class="grow stack tight">
        {said && <p class="quiet">“{said}”</p>}
        <p class="lines">{mended ?? [answer, refusal && besideButtons(refusal)].join(" ").trim()}</p>
        {mended && again && (
          <SteadyButton class="primary" onClick={again}>
            Ask again
          </SteadyButton>
        )}
      </div>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

export function Welcome(): VNode {
  const kinds = [...new Set([...places.value.values()].map((place) => place.type))];
  const everyNth = Math.ceil(kinds.length / EXAMPLES);
  const examples = kinds.filter((_, index) => index % everyNth === 0).map((kind) => `Go to the ${kind}`);
  return (
    <Card title="Where to?">
      <p class="quiet">
        {kinds.length > 0
          ? "Say it in your own words, or tap a place on the map."
          : 'The map has no places yet. An operator can add them under "Edit map".'}
      </p>
      <div class="row wrap">
        {[...(you.value?.place ? ["Come here"] : []), ...examples].map((text) => (
          <button key={text} type="button" class="chip" onClick={() => ask(text)}>
            {text}
          </button>
        ))}
      </div>
    </Card>
  );
}
