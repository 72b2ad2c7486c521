// ros_arduino_bridge and the robot under it, with time passed in. It shares no code with the
// driver or the simulator, so that it can judge them.

import { Chassis } from "./chassis.ts";

export { EMULATED_ROBOT } from "./chassis.ts";

export interface SpeedCommand {
  atS: number;
  line: string;
  left: number;
  right: number;
}

/** Kp, Kd, Ki and Ko. */
const SHIPPED_GAINS = [20, 12, 0, 50];
const withinPwm = (pwm: number) => Math.max(-255, Math.min(255, pwm));

export const isMoving = (command: SpeedCommand) => command.left !== 0 || command.right !== 0;

export class BridgeFirmware extends Chassis {
  /** Every `m` and `o` that the board has acted on. */
  readonly commands: SpeedCommand[] = [];
  /** Every line of any kind. */
  readonly lines: string[] = [];
  autoStopS = 2;
  /** Obeys, and says nothing. */
  mute = false;
  /** Bytes wait, as in a port that has backed up. */
  blocked = false;
  ignoresZero = false;
  /** Some forks have dropped `a` and `d`. */
  readsPins = true;
  /** The original firmware has no `o`. */
  takesRawPower = true;
  /** Changes each reply on its way out. */
  distort = (reply: string) => reply;

  protected loopS = 0.033;
  private unread = "";
  private gains = SHIPPED_GAINS;
  private holdsSpeeds = false;
  private loops = this.clearedLoops();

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
    this.gains = SHIPPED_GAINS;
    super.reboot();
    this.holdsSpeeds = false;
    this.loops = this.clearedLoops();
  }

  /** Each frame adds a whole number to the PWM, so it climbs from nothing, and small errors add none. */
  protected loop() {
    if (!this.holdsSpeeds) {
      // So after a time-out, wheels that were not counting resume at their old power.
      if (this.loops.some(({ speed }) => speed !== 0)) this.loops = this.clearedLoops();
      return;
    }
    const [kp, kd, ki, ko] = this.gains;
    for (const [side, loop] of this.loops.entries()) {
      const count = Math.round(this.wheels[side].ticks);
      const speed = count - loop.count;
      const error = loop.target - speed;
      const pwm = loop.pwm + Math.trunc((kp * error - kd * (speed - loop.speed) + loop.sum) / ko);
      if (Math.abs(pwm) < 255) loop.sum += ki * error;
      Object.assign(loop, { count, speed, pwm: withinPwm(pwm) });
      this.wheels[side].power = loop.pwm / 255;
    }
  }

  protected timeOut() {
    this.holdsSpeeds = false;
    super.timeOut();
  }

  /** The first frame after it takes all that was counted since for one frame's speed. */
  private clearedLoops() {
    return this.wheels.map(({ ticks }) => ({
      count: Math.round(ticks),
      target: 0,
      speed: 0,
      pwm: 0,
      sum: 0,
    }));
  }

  private execute(line: string, atS: number) {
    this.lines.push(line);
    const [name, ...words] = line.split(" ");
    if (name === "b") return "57600";
    if (name === "a" && this.readsPins)
      return String(Math.round(((this.pinVolts[`A${words[0]}`] ?? 0) / 5) * 1023));
    if (name === "d" && this.readsPins) return this.pinVolts[words[0]] > 2.5 ? "1" : "0";
    if (name === "e") return this.wheels.map((wheel) => Math.round(wheel.ticks) | 0).join(" ");
    if (name === "u") {
      this.gains = words[0].split(":").map(Number);
      return words[0].length > 15 ? "Overflow" : "OK";
    }
    if (name !== "m" && !(name === "o" && this.takesRawPower)) return "Invalid Command";
    // The real board's integers have 16 bits.
    const [left, right] = [0, 1].map((index) => (Number.parseInt(words[index], 10) << 16) >> 16);
    const command = { atS, line, left, right };
    this.commands.push(command);
    this.commandedAtS = atS;
    if (this.ignoresZero && !isMoving(command)) return "OK";
    this.holdsSpeeds = name === "m" && isMoving(command);
    if (this.holdsSpeeds) {
      [this.loops[0].target, this.loops[1].target] = [left, right];
    } else {
      this.loops = this.clearedLoops();
      [this.wheels[0].power, this.wheels[1].power] = [withinPwm(left) / 255, withinPwm(right) / 255];
    }
    return "OK";
  }
}
