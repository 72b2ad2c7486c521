import { randomInt } from "node:crypto";

/** Letters only, so that no spreadsheet takes an id for a number; none that look like another. */
const ID_LETTERS = "abcdefghjkmnpqrstuvwxyz";

export function randomId(): string {
  return Array.from({ length: 10 }, () => ID_LETTERS[randomInt(ID_LETTERS.length)]).join("");
}
