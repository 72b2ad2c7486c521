import type { Input, InputSource, InputsConfig, ObstacleRange } from "../../core/contract/inputs.ts";
import type { Pose } from "../../core/geometry/geometry.ts";
import type { Dice } from "./dice.ts";
import { CONDITIONS, stepFrom } from "./layout.ts";
import { apartM, isDuring } from "./oracle/measure.ts";
import type { Sample, Trace } from "./oracle/trace.ts";

const POINTS_ON_A_DISC = 16;

/** Stands between a sensor and the daemon. Null is silence. */
export type Tamper = (reading: Input) => Input | null;

/** The robot's sensors. Each reads the true world at its own rate, late, and the position with noise. */
export class Sensors {
  lastFix: Pose | undefined;
  private readonly tampers = new Set<{ source: InputSource; tamper: Tamper }>();
  private readonly pressed = new Set<InputSource>();
  private readonly fitted: { source: InputSource; periodTicks: number; delayTicks: number }[];

  constructor(
    inputs: InputsConfig,
    private readonly trace: Trace,
    private readonly dice: Dice,
    /** Takes a reading that is stamped on the trace's clock. */
    private readonly feed: (reading: Input) => void,
  ) {
    const ticksOf = (choicesS: readonly number[]): number => Math.round(dice.pick(choicesS) / trace.tickS);
    this.fitted = (Object.keys(inputs) as InputSource[]).map((source) => ({
      source,
      periodTicks: ticksOf(CONDITIONS.sensor_period_s),
      delayTicks: ticksOf(CONDITIONS.sensor_delay_s),
    }));
  }

  tick(): void {
    const now = this.trace.samples.length - 1;
    for (const { source, periodTicks, delayTicks } of this.fitted) {
      if (now % periodTicks === 0) this.report(source, this.trace.samples[now - delayTicks]);
    }
  }

  /** Gives the function that mends the sensor. Two faults in one sensor both take effect. */
  tamperWith(source: InputSource, tamper: Tamper): () => void {
    const fault = { source, tamper };
    this.tampers.add(fault);
    return () => void this.tampers.delete(fault);
  }

  /** A switch reports a press at once. Gives the function that releases it. */
  press(source: "emergency_stop" | "bumper"): () => void {
    this.pressed.add(source);
    this.report(source, this.trace.samples.at(-1));
    return () => void this.pressed.delete(source);
  }

  private report(source: InputSource, truth: Sample | undefined): void {
    if (!truth) return;
    let reading: Input | null = this.read(source, truth);
    for (const fault of this.tampers) {
      if (reading && fault.source === source) reading = fault.tamper(reading);
    }
    if (reading?.source === "position") this.lastFix = reading.pose;
    if (reading) this.feed(reading);
  }

  private read(source: InputSource, truth: Sample): Input {
    const measuredAtS = truth.atS;
    if (source === "obstacles") return { source, measuredAtS, ranges: this.rangesFrom(truth) };
    if (source !== "position") return { source, measuredAtS, pressed: this.pressed.has(source) };
    const { dice } = this;
    const { m, rad } = CONDITIONS.fix_noise;
    const pose = {
      x: dice.around(truth.x, m),
      y: dice.around(truth.y, m),
      heading: dice.around(truth.heading, rad),
    };
    return { source, measuredAtS, pose };
  }

  private rangesFrom(truth: Sample): ObstacleRange[] {
    return this.trace.obstacles
      .filter((disc) => isDuring(truth.atS, disc))
      .flatMap((disc) =>
        Array.from({ length: POINTS_ON_A_DISC }, (_, index) =>
          stepFrom(disc, (2 * Math.PI * index) / POINTS_ON_A_DISC, disc.radiusM),
        ).filter((point) => apartM(truth, point) <= apartM(truth, disc)),
      )
      .map((point) => ({
        bearingRad: Math.atan2(point.y - truth.y, point.x - truth.x) - truth.heading,
        rangeM: apartM(truth, point),
      }));
  }
}
