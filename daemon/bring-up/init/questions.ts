import { parse } from "yaml";
import { InputError } from "../../config/input-error.ts";
import { askUntilValid, type Dialogue } from "../dialogue.ts";
import type { SerialPortName } from "../serial-ports.ts";
import { type Answers, checked, DRIVER_KINDS, MEANINGS, type Setting, settingsFor } from "./settings.ts";

/** Reads a typed value as the config would: 0.3 is a number, and [2, 4] a list. */
export function typedValue(text: string): unknown {
  try {
    return parse(text, { logLevel: "error" }) ?? text;
  } catch {
    return text;
  }
}

export function portLines(ports: SerialPortName[]): string[] {
  if (ports.length === 0) return ["No serial port was found. Check the board's cable and power."];
  return ports.map(({ path, device, stable }, index) => {
    const note = stable ? device : "this name may change when it is plugged in again";
    return `  ${index + 1}. ${path}${note === path ? "" : ` (${note})`}`;
  });
}

export function unanswered(answers: Answers): Setting[] {
  const isGiven = (key: string): boolean =>
    [...answers.keys()].some((given) => `${key}.`.startsWith(`${given}.`) || given.startsWith(`${key}.`));
  return settingsFor(answers.get("driver.kind")).filter(({ key, required }) => required && !isGiven(key));
}

function chosen(answer: string, choices: string[]): string {
  const choice = /^\d*$/.test(answer) ? choices[Number(answer) - 1] : answer;
  if (choice === undefined) throw new InputError("Type a number from the list, or a name.");
  return choice;
}

/** Asks for whatever is required and not yet in `answers`. */
export async function askForTheRest(
  dialogue: Dialogue,
  answers: Answers,
  ports: SerialPortName[],
): Promise<void> {
  if (!answers.has("driver.kind")) {
    dialogue.say(...DRIVER_KINDS.map((kind, index) => `  ${index + 1}. ${kind}`));
    await askUntilValid(dialogue, "Which motor board?", (answer) => {
      const kind = chosen(answer, DRIVER_KINDS);
      settingsFor(kind);
      answers.set("driver.kind", kind);
    });
  }
  for (const setting of unanswered(answers)) {
    const { key } = setting;
    if (key === "driver.port") {
      dialogue.say(...portLines(ports));
      const paths = ports.map((port) => port.path);
      const question = "Which port (a number or a path)?";
      answers.set(key, await askUntilValid(dialogue, question, (answer) => chosen(answer, paths)));
    } else {
      const question = MEANINGS[key] ? `${key} (${MEANINGS[key]})?` : `${key}?`;
      answers.set(key, await askUntilValid(dialogue, question, (text) => checked(setting, typedValue(text))));
    }
  }
}
