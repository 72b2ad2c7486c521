/** Longer than any reply, so that a device that never ends a line cannot fill the memory. */
const LONGEST_LINE = 512;

/** Cuts a byte stream into lines of text, holding back one that is unfinished. */
export class LineSplitter {
  private unfinished = "";

  push(bytes: Uint8Array): string[] {
    if (bytes.length === 0) return [];
    const lines = (this.unfinished + Buffer.from(bytes).toString("latin1")).split("\n");
    this.unfinished = (lines.pop() ?? "").slice(0, LONGEST_LINE);
    return lines.map((line) => line.replace(/\r$/, ""));
  }

  /** Marks a line whose end is overdue, so that it and the next cannot pass for one good line. */
  spoilUnfinished(): void {
    if (this.unfinished !== "") this.unfinished = "\0";
  }
}
