import type { Move } from "../core/contract/moves.ts";
import { plainSentence } from "../supervisor/dialogue/replies.ts";
import type { BringUpController } from "./bring-up-controller.ts";

/** A key that is still held then gets a new permit. */
const TRAVEL_PER_PERMIT_M = 1;
const LONGEST_PERMIT_S = 30;

const MOVES_BY_KEY = new Map<string, Move>([
  ["up", "forward"],
  ["w", "forward"],
  ["down", "backward"],
  ["s", "backward"],
  ["left", "turn-left"],
  ["a", "turn-left"],
  ["right", "turn-right"],
  ["d", "turn-right"],
]);

/** Turns keys into moves. No key is remembered, so none can move the robot later. */
export class Jog {
  private underWay: Move | undefined;
  private lastSaid = "";

  constructor(
    private readonly controller: BringUpController,
    private readonly print: (line: string) => void,
  ) {
    controller.motion.subscribe((event) => {
      if (event.type === "hold") this.say(event.detail);
      if (event.type !== "stopped") return;
      const advice = plainSentence({ ...event.stop, reason: event.stop.detail });
      this.say(event.stop.cause === "shutdown" ? "Stopped." : `Stopped. ${advice} Enter arms it again.`);
    });
  }

  /** `key` is a name as readline gives it. */
  async press(key: string): Promise<void> {
    const move = MOVES_BY_KEY.get(key);
    if (key === "space") this.controller.stop("The space bar was pressed.");
    else if (key === "return" || key === "enter") await this.arm();
    else if (!this.controller.armed) this.say("Disarmed. Enter arms it.");
    else if (move && !this.underWay) await this.begin(move);
    else if (move && move === this.underWay) this.controller.keyHeld();
    else this.controller.cancel();
  }

  private async arm(): Promise<void> {
    if (this.controller.armed) return;
    const refusal = await this.controller.arm();
    this.say(refusal ? `Not armed. ${plainSentence(refusal)}` : "Armed.");
  }

  private async begin(move: Move): Promise<void> {
    const { controller } = this;
    const speedMps = controller.slowMps(move);
    const durationS = Math.min(TRAVEL_PER_PERMIT_M / speedMps, LONGEST_PERMIT_S);
    this.underWay = move;
    const { leftM, rightM, problem } = await controller.perform({
      move,
      speedMps,
      durationS,
      heldAtS: controller.motion.nowS(),
    });
    this.underWay = undefined;
    if (!problem)
      this.say(`${move}: the wheels counted ${leftM.toFixed(3)} m left, ${rightM.toFixed(3)} m right.`);
    else if (controller.armed) this.say(`Refused. ${plainSentence(problem)}`);
  }

  /** A held key would otherwise repeat its message thirty times a second. */
  private say(line: string): void {
    if (line !== this.lastSaid) this.print(line);
    this.lastSaid = line;
  }
}
