import { InputError } from "../../platform/input-error.ts";

export { Dice } from "../../../drivers/simulator/dice.ts";

export function parseSeed(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InputError(`--seed takes a whole number, not "${text}".`);
}
