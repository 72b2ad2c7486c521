// The compiled sketch on an emulated Uno, wired to two H-bridges, motors and encoders.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as avr from "avr8js";
import { packageFile } from "../../../daemon/platform/package-root.ts";
import { Chassis } from "../../support/chassis.ts";

const HZ = 16e6;
/** An encoder shows one edge at most in each. */
const SLICE_CYCLES = 800;
const SLICES_PER_MS = 20;
const SLEEP_OPCODE = 0x9588;

export const missingToolchain =
  spawnSync("avr-g++", ["--version"]).status === 0 && existsSync("/usr/share/arduino/hardware/arduino/avr")
    ? false
    : "needs make, gcc-avr, avr-libc and arduino-core-avr";

/** Builds it as a user would, and reads the image that would be flashed. */
export function buildSketch() {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-sketch-"));
  try {
    execFileSync("make", ["-s", "-C", packageFile("drivers/firmware"), `BUILD=${folder}`]);
    const symbols = execFileSync("avr-nm", [join(folder, "SurefootFirmata.elf")]).toString();
    const countsAt = Number.parseInt(/^0080(\w+) B counts$/m.exec(symbols)[1], 16);
    return { flash: flashOf(readFileSync(join(folder, "SurefootFirmata.hex"), "latin1")), countsAt };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function flashOf(intelHex: string) {
  const flash = Buffer.alloc(32 * 1024);
  for (const [, address, data] of intelHex.matchAll(/^:\w\w(\w{4})00(\w+)\w\w\r?$/gm)) {
    flash.write(data, Number.parseInt(address, 16), "hex");
  }
  return new Uint16Array(flash.buffer);
}

export class Arduino extends Chassis {
  wiring = [
    { pwm: 5, dir: 7, cdir: 8, a: 2, b: 4, forwards: 1 },
    { pwm: 6, dir: 9, cdir: 10, a: 3, b: 11, forwards: 1 },
  ];
  /** Input pins that a closed switch holds low. */
  readonly grounded = new Set<number>();
  /** The share of the last millisecond for which each bridge was on. */
  duties = [0, 0];

  private readonly sketch;
  private cpu;
  private ports;
  private usart;
  private adc;
  private incoming: number[] = [];
  /** Only an interrupt takes the program counter away from here. */
  private asleepAt = -1;
  private said = "";
  private elapsedMs = 0;
  private shownTicks = [0, 0];
  private highCycles = [0, 0];
  private addedToTotals = { atCycle: 0, high: [false, false] };

  constructor(sketch) {
    super();
    this.sketch = sketch;
    this.reboot();
  }

  reboot() {
    const cpu = new avr.CPU(this.sketch.flash, 2048);
    this.cpu = cpu;
    this.ports = [avr.portDConfig, avr.portBConfig, avr.portCConfig].map(
      (each) => new avr.AVRIOPort(cpu, each),
    );
    for (const port of this.ports) port.addListener(() => this.totals());
    for (const timer of [avr.timer0Config, avr.timer1Config, avr.timer2Config]) new avr.AVRTimer(cpu, timer);
    new avr.AVRWatchdog(cpu, avr.watchdogConfig, new avr.AVRClock(cpu, HZ));
    this.adc = new avr.AVRADC(cpu, avr.adcConfig);
    this.usart = new avr.AVRUSART(cpu, avr.usart0Config, HZ);
    this.usart.onByteTransmit = (byte) => {
      this.said += String.fromCharCode(byte);
    };
    this.addedToTotals = { atCycle: 0, high: [false, false] };
    this.incoming = [];
    for (const side of [0, 1]) this.showEncoder(side);
  }

  nearWrap() {
    // The sketch clears its memory as it starts.
    for (let slice = 0; slice < SLICES_PER_MS; slice += 1) this.runSlice();
    for (const offset of [0, 4]) {
      this.cpu.dataView.setInt32(this.sketch.countsAt + offset, 2 ** 31 - 0.05 / this.metresPerTick, true);
    }
  }

  receive(text: string, nowS: number) {
    if (nowS >= this.deafUntilS) this.incoming.push(...Buffer.from(text, "latin1"));
    return "";
  }

  runTo(nowS: number) {
    for (; this.elapsedMs < Math.round(nowS * 1000); this.elapsedMs += 1) {
      if (this.elapsedMs >= this.deafUntilS * 1000) this.runMillisecond();
      this.advanceTo((this.elapsedMs + 1) / 1000);
    }
    const { said } = this;
    this.said = "";
    return said;
  }

  private runMillisecond() {
    for (const pin of [14, 15]) this.setInput(pin, !this.grounded.has(pin));
    for (const [pin, volts] of Object.entries(this.pinVolts)) {
      if (pin.startsWith("A")) this.adc.channelValues[Number(pin[1])] = volts;
      else this.setInput(Number(pin), volts > 2.5);
    }
    const fromCycle = this.cpu.cycles;
    this.highCycles = [0, 0];
    for (let slice = 0; slice < SLICES_PER_MS; slice += 1) this.runSlice();
    this.totals();
    const onShares = this.highCycles.map((cycles) => cycles / (this.cpu.cycles - fromCycle));
    this.duties = onShares;
    for (const [side, { dir, cdir, forwards }] of this.wiring.entries()) {
      const isBraked = cdir !== undefined && this.isHigh(dir) === this.isHigh(cdir);
      this.wheels[side].power = isBraked ? 0 : (this.isHigh(dir) ? forwards : -forwards) * onShares[side];
    }
  }

  private runSlice() {
    const { cpu } = this;
    if (this.incoming.length > 0 && this.usart.writeByte(this.incoming[0])) this.incoming.shift();
    for (let side = 0; side < 2; side += 1) {
      const step = Math.sign(Math.round(this.wheels[side].ticks) - this.shownTicks[side]);
      this.shownTicks[side] += step;
      if (step !== 0) this.showEncoder(side);
    }
    for (const endCycle = cpu.cycles + SLICE_CYCLES; cpu.cycles < endCycle; cpu.tick()) {
      // avr8js runs through a sleep. Skipping to the next event is both truer and far quicker.
      if (cpu.pc === this.asleepAt) {
        cpu.cycles = Math.max(cpu.cycles, Math.min(endCycle, cpu.nextClockEvent.cycles));
      } else {
        this.asleepAt = cpu.progMem[cpu.pc] === SLEEP_OPCODE ? cpu.pc + 1 : -1;
        avr.avrInstruction(cpu);
      }
    }
  }

  private showEncoder(side: number) {
    const phase = this.shownTicks[side] & 3;
    this.setInput(this.wiring[side].a, phase === 1 || phase === 2);
    this.setInput(this.wiring[side].b, phase >= 2);
  }

  private totals() {
    const { atCycle, high } = this.addedToTotals;
    for (const side of [0, 1]) if (high[side]) this.highCycles[side] += this.cpu.cycles - atCycle;
    this.addedToTotals = { atCycle: this.cpu.cycles, high: this.wiring.map(({ pwm }) => this.isHigh(pwm)) };
  }

  private locate(pin: number) {
    if (pin < 8) return [this.ports[0], pin];
    return pin < 14 ? [this.ports[1], pin - 8] : [this.ports[2], pin - 14];
  }

  private isHigh(pin: number) {
    const [port, bit] = this.locate(pin);
    return port.pinState(bit) === avr.PinState.High;
  }

  private setInput(pin: number, high: boolean) {
    const [port, bit] = this.locate(pin);
    port.setPin(bit, high);
  }
}
