// Waveshare's UGV firmware. It shares no code with the driver, so that it can judge it.
import { Chassis, EMULATED_ROBOT, METRES_PER_TICK } from "../../support/chassis.ts";

export class WaveshareFirmware extends Chassis {
  autoStopS = 3;
  build: "ros" | "early-ros" | "general" = "ros";
  gyro = { gain: 1, biasUnits: 12 };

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
    this.settings = { 131: 1, 142: 50, 143: 0, 605: 1 };
  }

  nearWrap() {
    for (const wheel of this.wheels) wheel.ticks = (2 ** 31 - 5) / 100 / METRES_PER_TICK;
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
      if (Math.abs(L) <= 2 && Math.abs(R) <= 2) [this.wheels[0].targetMps, this.wheels[1].targetMps] = [L, R];
    }
    return echo + (T === 130 ? this.feedback(nowS) : "");
  }

  private feedback(nowS: number) {
    if (nowS - this.fedBackAtS < this.settings[142] / 1000) return "";
    this.fedBackAtS = nowS;
    const [L, R] = this.wheels.map((wheel) => wheel.speedMps);
    const [leftM, rightM] = this.wheels.map((wheel) => wheel.ticks * METRES_PER_TICK);
    const turnDps = (((R - L) / EMULATED_ROBOT.track_width_m) * this.turnGrip * 180) / Math.PI;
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
