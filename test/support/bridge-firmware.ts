// ros_arduino_bridge and the robot under it, with time passed in. It shares no code with the
// driver or the simulator, so that it can judge them.

export const EMULATED_ROBOT = {
  radius_m: 0.17,
  wheel_radius_m: 0.033,
  track_width_m: 0.29,
  ticks_per_rev: 3436,
  max_speed_mps: 0.3,
};

const METRES_PER_TICK = (2 * Math.PI * EMULATED_ROBOT.wheel_radius_m) / EMULATED_ROBOT.ticks_per_rev;
const AUTO_STOP_S = 2;
const MOTOR_MPS2 = 1.5;

export interface SpeedCommand {
  atS: number;
  line: string;
  left: number;
  right: number;
}

export const isMoving = (command: SpeedCommand) => command.left !== 0 || command.right !== 0;

export class BridgeFirmware {
  /** Every `m` and `o` that the board has acted on. */
  readonly commands: SpeedCommand[] = [];
  /** Every line of any kind. */
  readonly lines: string[] = [];
  readonly wheels = [0, 1].map(() => ({ targetMps: 0, speedMps: 0, ticks: 0, encoderGain: 1 }));
  pose;
  /** Obeys, and says nothing. */
  mute = false;
  /** Bytes wait, as in a port that has backed up. */
  blocked = false;
  /** Bytes are lost, as in the boot loader. */
  deafUntilS = Number.NEGATIVE_INFINITY;
  ignoresZero = false;
  /** Changes each reply on its way out. */
  distort = (reply: string) => reply;

  private unread = "";
  private timeS: number | undefined;
  private commandedAtS = 0;

  constructor(start = { x: 0, y: 0, heading: 0 }) {
    this.pose = { ...start };
  }

  /** Returns what the board says in reply. */
  receive(text: string, nowS: number) {
    this.advanceTo(nowS);
    if (nowS < this.deafUntilS) return "";
    this.unread += text;
    if (this.blocked) return "";
    const lines = this.unread.split("\r");
    this.unread = lines.pop() ?? "";
    const replies = lines.map((line) => this.distort(`${this.execute(line, nowS)}\r\n`));
    return this.mute ? "" : replies.join("");
  }

  reboot() {
    this.unread = "";
    for (const wheel of this.wheels) Object.assign(wheel, { targetMps: 0, ticks: 0 });
  }

  advanceTo(nowS: number) {
    this.timeS ??= nowS;
    while (this.timeS < nowS) {
      const untilS = Math.min(nowS, this.timeS + 0.005);
      const stepS = untilS - this.timeS;
      this.timeS = untilS;
      const [leftM, rightM] = this.wheels.map((wheel) => {
        if (untilS - this.commandedAtS > AUTO_STOP_S) wheel.targetMps = 0;
        const gapMps = wheel.targetMps - wheel.speedMps;
        wheel.speedMps += Math.sign(gapMps) * Math.min(Math.abs(gapMps), MOTOR_MPS2 * stepS);
        wheel.ticks += ((wheel.speedMps * stepS) / METRES_PER_TICK) * wheel.encoderGain;
        return wheel.speedMps * stepS;
      });
      const turnRad = (rightM - leftM) / EMULATED_ROBOT.track_width_m;
      this.pose.x += ((leftM + rightM) / 2) * Math.cos(this.pose.heading + turnRad / 2);
      this.pose.y += ((leftM + rightM) / 2) * Math.sin(this.pose.heading + turnRad / 2);
      this.pose.heading += turnRad;
    }
  }

  private execute(line: string, atS: number) {
    this.lines.push(line);
    const [name, ...words] = line.split(" ");
    if (name === "b") return "57600";
    if (name === "e") return this.wheels.map((wheel) => Math.round(wheel.ticks) | 0).join(" ");
    if (name !== "m" && name !== "o") return "Invalid Command";
    // The real board's integers have 16 bits.
    const [left, right] = [0, 1].map((index) => (Number.parseInt(words[index], 10) << 16) >> 16);
    const command = { atS, line, left, right };
    this.commands.push(command);
    this.commandedAtS = atS;
    if (this.ignoresZero && !isMoving(command)) return "OK";
    const unitMps = name === "m" ? 30 * METRES_PER_TICK : 1 / 255;
    this.wheels[0].targetMps = left * unitMps;
    this.wheels[1].targetMps = right * unitMps;
    return "OK";
  }
}
