// The two families of lidar, with time passed in. They share no code with the drivers, so that they can judge them.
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

export function lidarFirmware(kind: string, view: View) {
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
