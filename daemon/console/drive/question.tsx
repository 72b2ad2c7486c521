import type { VNode } from "preact";
import type { Status } from "../../core/messages/status.ts";
import { call } from "../link/http.ts";
import { places } from "../link/site-map.ts";
import { Card } from "../parts/fields.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { capitalised } from "../parts/wording.ts";
import { type Choice, ChoiceList } from "./choices.tsx";
import { converse, exchange } from "./conversation.ts";

type Asking = NonNullable<Status["asking"]>;

export function choicesOfQuestion({ id, options }: Asking): Choice[] {
  return options.map((option) => ({
    label: capitalised(option.label),
    at: places.value.get(option.id)?.position,
    choose: () => converse(call("POST /answer", { id, option: option.id })),
  }));
}

export function QuestionCard({ asking }: { asking: Asking }): VNode {
  const { id, text, options } = asking;
  const drop = async (): Promise<void> => {
    if (await converse(call("POST /answer", { id, yes: false }))) exchange.value = undefined;
  };
  // The options follow as buttons, so the sentence need not list them too.
  const title = options.length > 1 ? text.replace(/: \(1\) .*$/s, "?") : text;
  return (
    <Card title={title} tone="choice">
      <ChoiceList choices={choicesOfQuestion(asking)} />
      <div class="actions">
        {options.length === 0 && (
          <SteadyButton class="primary" onClick={() => converse(call("POST /answer", { id, yes: true }))}>
            Yes
          </SteadyButton>
        )}
        <SteadyButton onClick={drop}>{options.length > 1 ? "None of these" : "No"}</SteadyButton>
      </div>
    </Card>
  );
}
