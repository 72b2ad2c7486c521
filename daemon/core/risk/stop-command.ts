import { splitWords } from "./words.ts";

const COMMAND = "sto+p+|halt|freeze|abort|whoa+|woah+|brakes?|e-?stop|stand still|stay still|stay put";
const PHRASE = "hold (it|on|still|up)|(don't|dont|do not) move|wait|pause";
const PADDING =
  "please|pls|robot|surefoot|hey|oh|no|ok|okay|now|right|there|here|it|that|emergency|immediately|at once|" +
  "moving|driving|everything|just|all|full|i said|can you|could you|will you|where you are|thanks";
const STOP = new RegExp(
  `^(?:(?:${PADDING}) )*(?:${COMMAND}|${PHRASE}) (?:(?:${COMMAND}|${PHRASE}|${PADDING}) )*$`,
);

/** "Stop", said as a command of its own. It must work with no model, so it is matched here. */
export function isStopCommand(text: string): boolean {
  const words = splitWords(text.slice(0, 2000)).filter((word) => /[\p{L}\p{N}]/u.test(word));
  return STOP.test(`${words.join(" ")} `);
}
