// Waveshare's UGV firmware. It shares no code with the driver, so that it can judge it.
import { Chassis } from "../../support/chassis.ts";

const SHIPPED_GAINS = { P: 20, I: 2000, D: 0 };
const PID_PERIOD_S = 0.1;
const LEAST_PWM = 23;
const withinPwm = (pwm: number) => Math.max(-255, Math.min(255, pwm));
const newLoops = () => [0, 1].map(() => ({ targetMps: 0, count: 0, seenMps: 0, lastMps: 0, sum: 0, pwm: 0 }));

export class WaveshareFirmware extends Chassis {
  autoStopS = 3;
  build: "ros" | "early-ros" | "general" = "ros";
  gyro = { gain: 1, biasUnits: 12 };

  /** A guess at one pass of its main loop. It measures each speed over just one, so speeds are coarse. */
  protected loopS = 0.004;
  private loops = newLoops();
  private gains = SHIPPED_GAINS;
  private holdsSpeeds = true;
  private computedAtS = Number.NEGATIVE_INFINITY;
  private settings = { 131: 1, 142: 50, 143: 0, 605: 1 };
  private unread = "";
  private fedBackAtS = Number.NEGATIVE_INFINITY;

  receive(text: string, nowS: number) {
    this.advanceTo(nowS);
    if (nowS < this.deafUntilS) return "";
    const lines = (this.unread + text).split("\n");
    this.unread = lines.pop() ?? "";
    return lines.map((line) => this.execute(line, nowS)).join("");
  }

  runTo(nowS: number) {
    this.advanceTo(nowS);
    return this.settings[131] && nowS >= this.deafUntilS ? this.feedback(nowS) : "";
  }

  reboot() {
    super.reboot();
    this.autoStopS = 3;
    this.loops = newLoops();
    this.gains = SHIPPED_GAINS;
    this.holdsSpeeds = true;
    this.settings = { 131: 1, 142: 50, 143: 0, 605: 1 };
  }

  nearWrap() {
    for (const wheel of this.wheels) wheel.ticks = (2 ** 31 - 5) / 100 / this.metresPerTick;
    for (const loop of this.loops) loop.count = Math.round(this.wheels[0].ticks);
  }

  protected loop(nowS: number) {
    const isDue = this.holdsSpeeds && nowS - this.computedAtS >= PID_PERIOD_S - 1e-9;
    if (isDue) this.computedAtS = nowS;
    for (const [side, loop] of this.loops.entries()) {
      const count = Math.round(this.wheels[side].ticks);
      loop.seenMps = ((count - loop.count) * this.metresPerTick) / this.loopS;
      loop.count = count;
      if (isDue) this.compute(loop);
      const isOff = Math.abs(loop.pwm) < LEAST_PWM || (loop.targetMps === 0 && loop.seenMps === 0);
      if (this.holdsSpeeds) this.wheels[side].power = isOff ? 0 : Math.round(loop.pwm) / 255;
    }
  }

  /** Nothing ever clears the sum. */
  private compute(loop) {
    const { P, I, D } = this.gains;
    const errorMps = loop.targetMps - loop.seenMps;
    loop.sum = withinPwm(loop.sum + I * PID_PERIOD_S * errorMps);
    loop.pwm = withinPwm(P * errorMps + loop.sum - (D * (loop.seenMps - loop.lastMps)) / PID_PERIOD_S);
    loop.lastMps = loop.seenMps;
  }

  /** It asks the loop for no speed, and does not cut the power. */
  protected timeOut() {
    this.holdsSpeeds = true;
    for (const loop of this.loops) loop.targetMps = 0;
  }

  private execute(line: string, nowS: number) {
    let command: Record<string, number>;
    try {
      command = JSON.parse(line);
    } catch {
      return "";
    }
    const { T, L, R, cmd } = command;
    const echo = this.settings[605] === 1 && this.settings[143] ? `${line}\n` : "";
    if (T in this.settings) this.settings[T] = cmd;
    if (T === 136) this.autoStopS = cmd / 1000;
    if (T === 1 && typeof L === "number" && typeof R === "number") {
      this.commandedAtS = nowS;
      this.holdsSpeeds = true;
      if (Math.abs(L) <= 2 && Math.abs(R) <= 2) [this.loops[0].targetMps, this.loops[1].targetMps] = [L, R];
    }
    if (T === 2) this.gains = { P: command.P, I: command.I, D: command.D };
    if (T === 11) {
      this.commandedAtS = nowS;
      this.holdsSpeeds = false;
      [this.wheels[0].power, this.wheels[1].power] = [L, R].map(
        (pwm) => withinPwm(Math.round(pwm ?? 0)) / 255,
      );
    }
    return echo + (T === 130 ? this.feedback(nowS) : "");
  }

  private feedback(nowS: number) {
    if (nowS - this.fedBackAtS < this.settings[142] / 1000) return "";
    this.fedBackAtS = nowS;
    const [L, R] = this.loops.map((loop) => Number(loop.seenMps.toFixed(9)));
    const [leftM, rightM] = this.loops.map((loop) => loop.count * this.metresPerTick);
    const turnDps =
      (((this.wheels[1].speedMps - this.wheels[0].speedMps) / this.robot.track_width_m) *
        this.turnGrip *
        180) /
      Math.PI;
    const gz = Math.round(16.4 * turnDps * this.gyro.gain + this.gyro.biasUnits);
    const imu = { ax: -84, ay: 122, az: 8230, gx: -3, gy: 7, gz, mx: -210, my: 96, mz: 1402 };
    const fields = {
      ros: { ...imu, odl: (leftM * 100) | 0, odr: (rightM * 100) | 0, v: 1187 },
      "early-ros": { ...imu, odl: leftM, odr: rightM, v: 11.87 },
      general: { r: 0.4, p: -1.2, y: 88.1, temp: 41.5, v: 11.87 },
    };
    return `${JSON.stringify({ T: 1001, L, R, ...fields[this.build] })}\r\n`;
  }
}
