// The three families of lidar, with time passed in. They share no code with the drivers, so that they can judge them.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monotonicS } from "../../../daemon/platform/clock.ts";
import { Dice } from "../../../drivers/simulator/dice.ts";
import { openPty } from "./pty.ts";

/** The range in metres, or 0, at an angle anticlockwise from the zero of a lidar that is the right way up. */
export type View = (bearingRad: number, atS: number) => number;

const u16 = (value: number) => [value & 0xff, (value >> 8) & 0xff];

class SpinningHead {
  view: View;
  turnsPerS: number;
  samplesPerS: number;
  /** Sends nothing, as with no power. */
  mute = false;
  /** The share of samples that sunlight or dust turns into a weak return from 0.15 to 2 m away. */
  speckle = 0;
  /** The most by which a range is off, either way. */
  noiseM = 0;
  /** Of a true return, on LDROBOT's scale, where a white wall gives about 200. */
  intensityAt = (_rangeM: number) => 200;
  dice = new Dice(1, "speckle");

  private angleDeg = 123;
  private nextAtS: number | undefined;

  constructor(view: View, turnsPerS: number, samplesPerS: number) {
    Object.assign(this, { view, turnsPerS, samplesPerS });
  }

  /** What it has said by `nowS`. */
  runTo(nowS: number) {
    const said = [];
    for (this.nextAtS ??= nowS; this.nextAtS < nowS; this.nextAtS += 1 / this.samplesPerS) {
      const beforeDeg = this.angleDeg;
      this.angleDeg = (beforeDeg + (360 * this.turnsPerS) / this.samplesPerS) % 360;
      if (!this.mute) said.push(...this.measure(this.angleDeg, this.nextAtS, this.angleDeg < beforeDeg));
    }
    return Buffer.from(said).toString("latin1");
  }

  protected echo(clockwiseDeg: number, atS: number) {
    const { dice } = this;
    if (dice.chance(this.speckle)) return { mm: dice.between(150, 2000), intensity: dice.between(5, 155) };
    const rangeM = this.view((-clockwiseDeg * Math.PI) / 180, atS);
    if (!(rangeM > 0 && rangeM <= 12)) return { mm: 0, intensity: 0 };
    return {
      mm: 1000 * (rangeM + dice.between(-this.noiseM, this.noiseM)),
      intensity: this.intensityAt(rangeM),
    };
  }
}

export class LdrobotFirmware extends SpinningHead {
  private points = [];

  receive() {
    return "";
  }

  reboot() {
    this.points = [];
  }

  protected measure(angleDeg: number, atS: number) {
    this.points.push({ angleDeg, ...this.echo(angleDeg, atS) });
    if (this.points.length < 12) return [];
    const points = this.points.splice(0);
    const frame = [
      ...[0x54, 0x2c, ...u16(this.turnsPerS * 360), ...u16(points[0].angleDeg * 100)],
      ...points.flatMap(({ mm, intensity }) => [...u16(Math.round(mm)), Math.round(intensity)]),
      ...[...u16(angleDeg * 100), ...u16((atS * 1000) % 30_000)],
    ];
    let rest = 0;
    for (const byte of [...frame, 0]) {
      for (let bit = 7; bit >= 0; bit -= 1) {
        rest = rest * 2 + ((byte >> bit) & 1);
        if (rest > 0xff) rest ^= 0x14d;
      }
    }
    return [...frame, rest];
  }
}

export class RplidarFirmware extends SpinningHead {
  /** From the scan command to the first sample. */
  spinUpS = 0.3;
  /** Not 0 in a protection stop, which a reset clears unless `staysBroken`. */
  errorCode = 0;
  staysBroken = false;
  scanningFromS = Number.POSITIVE_INFINITY;

  private deafUntilS = Number.NEGATIVE_INFINITY;

  receive(text: string, nowS: number) {
    const reply = [...text.matchAll(/\xa5(.)/gs)].flatMap(([, name]) => this.obey(name.charCodeAt(0), nowS));
    return this.mute ? "" : Buffer.from(reply).toString("latin1");
  }

  reboot() {
    this.scanningFromS = Number.POSITIVE_INFINITY;
  }

  /** A sample with no return has an angle that is behind its neighbours', as on a real A1. */
  protected measure(angleDeg: number, atS: number, startsTurn: boolean) {
    if (atS < this.scanningFromS) return [];
    const quarterMm = Math.round(this.echo(angleDeg, atS).mm * 4);
    const angle = Math.floor((quarterMm ? angleDeg : (angleDeg + 354) % 360) * 64);
    return [(quarterMm ? 15 << 2 : 0) | (startsTurn ? 1 : 2), ...u16(angle * 2 + 1), ...u16(quarterMm)];
  }

  /** Any request ends a scan. Stop and reset need a pause after them. */
  private obey(command: number, nowS: number) {
    if (nowS < this.deafUntilS) return [];
    this.reboot();
    if (command === 0x25) this.deafUntilS = nowS + 0.01;
    if (command === 0x52) return [0xa5, 0x5a, 3, 0, 0, 0, 6, this.errorCode ? 2 : 0, ...u16(this.errorCode)];
    if (command === 0x40) {
      this.deafUntilS = nowS + 0.7;
      if (!this.staysBroken) this.errorCode = 0;
      return [...Buffer.from("RP LIDAR System.\r\n")];
    }
    if (command !== 0x20 || this.errorCode) return [];
    this.scanningFromS = nowS + this.spinUpS;
    return [0xa5, 0x5a, 5, 0, 0, 0x40, 0x81];
  }
}

/** Its adapter runs the motor only at the power that it was last sent. */
class RplidarA2Firmware extends RplidarFirmware {
  motorPwm = 0;

  receive(text: string, nowS: number) {
    const rest = text.replace(/\xa5\xf0(.{4})/gs, (_, tail) => {
      const [size, low, high, checksum] = Buffer.from(tail, "latin1");
      if (size === 2 && checksum === (0xa5 ^ 0xf0 ^ size ^ low ^ high)) this.motorPwm = high * 256 + low;
      return "";
    });
    return super.receive(rest, nowS);
  }

  protected measure(angleDeg: number, atS: number, startsTurn: boolean) {
    return this.motorPwm > 0 ? super.measure(angleDeg, atS, startsTurn) : [];
  }
}

/** An X2, which scans unasked. Each turn begins with a packet of one sample. */
class YdlidarFirmware extends SpinningHead {
  isScanning = true;
  private points = [];

  receive(_text: string, _nowS: number) {
    return "";
  }

  reboot() {
    this.points = [];
  }

  protected measure(angleDeg: number, atS: number, startsTurn: boolean) {
    if (!this.isScanning) return [];
    const before = startsTurn ? this.packet(0) : [];
    this.points.push({ angleDeg, mm: this.rangeMm(angleDeg, atS) });
    if (startsTurn) return [...before, ...this.packet(1 + 2 * Math.round(this.turnsPerS * 10))];
    return this.points.length < 40 ? [] : this.packet(0);
  }

  /** Its beam leaves 21.8 mm beside the axis, and crosses the head's own direction 155.3 mm out. */
  private rangeMm(angleDeg: number, atS: number) {
    const aslantDeg = (mm: number) => (Math.atan2(21.8 * (1 - mm / 155.3), mm) * 180) / Math.PI;
    let mm = 0;
    for (let round = 0; round < 4; round++) mm = this.echo(angleDeg + aslantDeg(mm || 2000), atS).mm;
    return mm;
  }

  private packet(type: number) {
    const points = this.points.splice(0);
    if (points.length === 0) return [];
    const angles = [points[0], points.at(-1)].map(({ angleDeg }) => Math.floor(angleDeg * 64) * 2 + 1);
    const head = [0x55aa, points.length * 256 + type, ...angles];
    const ranges = points.map(({ mm }) => Math.round(mm * 4));
    return [...head, [...head, ...ranges].reduce((sum, word) => sum ^ word), ...ranges].flatMap(u16);
  }
}

/** It scans only once it is told to. */
class YdlidarX4Firmware extends YdlidarFirmware {
  isScanning = false;

  receive(text: string) {
    if (text.includes("\xa5\x65")) this.reboot();
    if (!text.includes("\xa5\x60") || this.mute) return "";
    this.isScanning = true;
    return "\xa5\x5a\x05\x00\x00\x40\x81";
  }

  reboot() {
    super.reboot();
    this.isScanning = false;
  }
}

export function lidarFirmware(kind: string, view: View) {
  if (kind === "ydlidar-x2") return new YdlidarFirmware(view, 7, 3000);
  if (kind === "ydlidar-x4") return new YdlidarX4Firmware(view, 7, 5000);
  if (kind === "rplidar-a2") return new RplidarA2Firmware(view, 10, 2000);
  if (kind === "rplidar-a1") return new RplidarFirmware(view, 5.5, 2000);
  return kind === "rplidar-c1" ? new RplidarFirmware(view, 10, 5000) : new LdrobotFirmware(view, 10, 4500);
}

/** A lidar on a real pseudo-terminal. It runs only as far as `runTo` takes it. */
export function lidarOnPty(firmware) {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-lidar-"));
  const port = join(folder, "tty");
  let pty = openPty(port);
  function unplug() {
    pty?.close();
    pty = null;
  }
  return {
    port,
    /** Set its fields to inject faults. */
    firmware,
    runTo(nowS: number) {
      const said = firmware.runTo(nowS) + firmware.receive(pty?.read() ?? "", nowS);
      if (said) pty?.write(said);
    },
    unplug,
    replug() {
      firmware.reboot();
      pty = openPty(port);
    },
    close() {
      unplug();
      rmSync(folder, { recursive: true });
    },
  };
}

/** The same in real time, until the test ends. It sends from this process's event loop, so do not block that. */
export function emulateLidar(t, kind: string, view: View) {
  const lidar = lidarOnPty(lidarFirmware(kind, view));
  const timer = setInterval(() => lidar.runTo(monotonicS()), 10);
  t.after(() => {
    clearInterval(timer);
    lidar.close();
  });
  return lidar;
}
