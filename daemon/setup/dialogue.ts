import { InputError } from "../platform/input-error.ts";

/** A person at a terminal. */
export interface Dialogue {
  say(...lines: string[]): void;
  /** The next line typed after the question, trimmed. Rejects if the person has left. */
  ask(question: string): Promise<string>;
}

/** Asks again for as long as `read` throws an InputError. */
export async function askUntilValid<Value>(
  dialogue: Dialogue,
  question: string,
  read: (answer: string) => Value,
): Promise<Value> {
  for (;;) {
    const answer = await dialogue.ask(question);
    try {
      return read(answer);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      dialogue.say(...error.message.split("\n"));
    }
  }
}

export function askChoice<Choice extends string>(
  dialogue: Dialogue,
  question: string,
  choices: readonly Choice[],
): Promise<Choice> {
  return askUntilValid(dialogue, `${question} [${choices.join("/")}]`, (answer) => {
    const choice = answer && choices.find((each) => each.startsWith(answer.toLowerCase()));
    if (!choice) throw new InputError(`Answer with one of ${choices.join(", ")}.`);
    return choice;
  });
}
