import { createInterface } from "node:readline";
import { inert, print } from "../platform/terminal.ts";
import type { Dialogue } from "../setup/dialogue.ts";

const LEFT = "Ended early. Nothing more was written.";

export interface LineDialogue extends Dialogue {
  close(): void;
}

/** Questions on standard input. A line that nobody asked for answers nothing later: it calls `onInterrupt`. */
export function openDialogue(onInterrupt: () => void = () => {}): LineDialogue {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  let open: { resolve(line: string): void; reject(error: Error): void } | undefined;
  let closed = false;
  terminal.on("line", (line) => {
    if (open) open.resolve(line.trim());
    else onInterrupt();
    open = undefined;
  });
  terminal.on("close", () => {
    closed = true;
    if (open) open.reject(new Error(LEFT));
    else onInterrupt();
  });
  return {
    say: print,
    ask(question: string): Promise<string> {
      if (closed) return Promise.reject(new Error(LEFT));
      terminal.setPrompt(`${inert(question)} `);
      terminal.prompt();
      return new Promise((resolve, reject) => {
        open = { resolve, reject };
      });
    },
    close: () => terminal.close(),
  };
}
