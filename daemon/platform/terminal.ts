/** Control characters, and the marks that reorder or break a line. */
const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Shows control characters as escapes, so that no name or instruction can steer the terminal. */
export function inert(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Each argument is one line, whatever it holds. */
export function print(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${inert(line)}\n`).join(""));
}

/** The escapes that `inert` adds are JSON's own, so the value is unchanged. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

export function warn(message: string): void {
  process.stderr.write(`${message.split("\n").map(inert).join("\n")}\n`);
}

/** A bar on a terminal; a line for each quarter in a log. */
export function progressBar(): (stage: string, doneBytes: number, totalBytes: number) => void {
  const width = 24;
  let shown = "";
  return (stage, doneBytes, totalBytes) => {
    const share = Math.min(1, doneBytes / Math.max(1, totalBytes));
    const step = `${stage} ${Math.floor(share * (process.stderr.isTTY ? 100 : 4))}`;
    if (step === shown) return;
    shown = step;
    const bar = "#".repeat(Math.round(share * width)).padEnd(width, ".");
    const line = `${inert(stage)} [${bar}] ${Math.floor(share * 100)}% of ${(totalBytes / 1e6).toFixed(0)} MB`;
    process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${line}${share === 1 ? "\n" : ""}` : `${line}\n`);
  };
}
