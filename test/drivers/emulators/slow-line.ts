/** An emulated board at the far end of a line, which delays bytes each way and carries them at its baud rate. */
export class SlowLine {
  private toBoard: { atS: number; text: string }[] = [];
  private toHost: { atS: number; text: string }[] = [];

  constructor(
    readonly firmware,
    private readonly line: { baud: number; outDelayS: number; backDelayS: number },
  ) {}

  send(text: string, nowS: number) {
    this.post(this.toBoard, text, nowS + this.line.outDelayS);
  }

  advanceTo(nowS: number) {
    const { firmware, line, toBoard, toHost } = this;
    while (toBoard[0]?.atS <= nowS) {
      const { atS, text } = toBoard.shift();
      this.post(toHost, firmware.receive(text, atS), atS + line.backDelayS);
    }
    this.post(toHost, firmware.runTo(nowS), nowS + line.backDelayS);
  }

  /** What has reached the host. */
  take(nowS: number) {
    this.advanceTo(nowS);
    let text = "";
    while (this.toHost[0]?.atS <= nowS) text += this.toHost.shift().text;
    return text;
  }

  private post(queue, text: string, fromS: number) {
    if (text)
      queue.push({
        text,
        atS: Math.max(fromS, queue.at(-1)?.atS ?? 0) + (10 * text.length) / this.line.baud,
      });
  }
}
