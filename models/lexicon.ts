import { readdirSync, readFileSync } from "node:fs";
import { type Lexicon, parseLexicon } from "../daemon/core/language/lexicon.ts";
import { modelsPath } from "./manifest.ts";

let lexicon: Lexicon | undefined;

export function loadLexicon(): Lexicon {
  const read = (prefix: string): string =>
    readdirSync(modelsPath("lexicon"))
      .filter((name) => name.startsWith(prefix) && name.endsWith(".txt"))
      .sort()
      .map((name) => readFileSync(modelsPath("lexicon", name), "utf8"))
      .join("\n");
  lexicon ??= parseLexicon({ things: read("things-"), rooms: read("rooms"), values: read("properties") });
  return lexicon;
}
