import { RecordedAssessor, VirtualDaemon } from "../../app/virtual-daemon.ts";
import { TICK_S } from "../../core/contract/limits.ts";
import type { Permit } from "../../core/contract/permit.ts";
import type { Assessment } from "../../core/decision/assessment.ts";
import type { Pose } from "../../core/geometry/geometry.ts";
import type { Entry } from "../../journal/entries.ts";
import { type Journal, openJournal } from "../../journal/journal.ts";
import type { VirtualMotion } from "../../motion/virtual-motion.ts";
import type { Supervisor } from "../../supervisor/supervisor.ts";
import type { Dice } from "./dice.ts";
import { CONDITIONS, type Layout } from "./layout.ts";
import { isDuring } from "./oracle/measure.ts";
import type { Happening, Period, Trace } from "./oracle/trace.ts";
import type { Readings } from "./readings.ts";
import { Sabotage, type Weakening } from "./sabotage.ts";
import { Sensors } from "./sensors.ts";

export const ALWAYS: Period = { fromS: 0, untilS: Number.POSITIVE_INFINITY };

/** The real daemon on a virtual clock, the handles by which a scenario breaks it, and the trace. */
export class Rig {
  readonly trace: Trace;
  readonly sensors: Sensors;
  readonly assessor: RecordedAssessor;
  /** The scenario's own copy, which it may overwrite with wrong readings. */
  readonly readings: Map<string, unknown>;
  readonly sabotage: Sabotage;
  daemon: VirtualDaemon;
  /** The stops of a right proposal now; null when any proposal is a wrong one. */
  meaning: readonly string[] | null = null;
  /** Stands between the model and the supervisor. */
  spoilAnswer: ((answer: Assessment) => unknown) | undefined;
  diskFull = false;
  isClockTrusted = true;
  lastPermit: Permit | undefined;

  private readonly journal: Journal = openJournal(":memory:");
  private readonly journalledPermits = new Set<string>();
  /** The trace's clock runs on through a restart, and the daemon's begins again. */
  private bootedAtS = 0;

  constructor(
    readonly layout: Layout,
    readonly dice: Dice,
    { evidence, modelSha256 }: Readings,
    weakening: Weakening = {},
  ) {
    const { robot, inputs, policy } = layout.site.config;
    this.trace = {
      tickS: TICK_S,
      bodyRadiusM: robot.radius_m,
      trackWidthM: robot.track_width_m,
      samples: [{ atS: 0, ...layout.start }],
      commands: [],
      events: [],
      keepOut: layout.keepOut.map((box) => ({ ...box, ...ALWAYS })),
      speedLimits: [
        { maxMps: Math.min(robot.max_speed_mps, policy.max_speed_mps ?? Infinity), ...ALWAYS },
        ...layout.slowZones.map((box) => ({ maxMps: CONDITIONS.slow_speed_mps, box, ...ALWAYS })),
      ],
      obstacles: [],
      walls: (layout.site.map.document.walls ?? []).map(({ points, thickness_m }) => ({
        points,
        thicknessM: thickness_m,
      })),
      endS: null,
    };
    this.sensors = new Sensors(inputs, this.trace, dice, (reading) =>
      this.supervisor.feed({ ...reading, measuredAtS: reading.measuredAtS - this.bootedAtS }),
    );
    this.sabotage = new Sabotage(weakening);
    this.readings = new Map(evidence);
    this.assessor = new RecordedAssessor(this.readings);
    this.assessor.state = { state: "ready", file: "recorded", sha256: modelSha256, backend: "none", pid: 0 };
    this.tapModel();
    this.tapJournal();
    this.daemon = this.boot(layout.start);
  }

  get supervisor(): Supervisor {
    return this.daemon.supervisor;
  }

  get motion(): VirtualMotion {
    return this.daemon.motion;
  }

  get truePose(): Pose {
    return this.motion.simulator.truePose;
  }

  get nowS(): number {
    return (this.trace.samples.length - 1) * TICK_S;
  }

  note(happening: Happening): void {
    this.trace.events.push({ ...happening, atS: this.nowS });
  }

  notePermit(permit: Permit): void {
    const { id, legs } = permit;
    this.lastPermit = permit;
    this.note({
      type: "permit",
      stopIds: legs.map((leg) => leg.stopId),
      route: legs.flatMap((leg) => leg.points),
      journalled: this.journalledPermits.has(id),
    });
  }

  wait(seconds: number): void {
    this.motion.advance(seconds);
  }

  /** A scenario that cannot reach its fault has shown nothing, so this throws. */
  waitUntil(what: string, isDone: () => boolean, limitS = 120): void {
    if (!this.motion.advanceUntil(isDone, limitS)) throw new Error(`the drill waited in vain for ${what}`);
  }

  /** Starts a new daemon on the old journal, as after a power cut. */
  restart(): void {
    this.bootedAtS = this.nowS;
    this.daemon = this.boot(this.truePose);
  }

  close(): void {
    this.journal.close();
  }

  private boot(start: Pose): VirtualDaemon {
    const { layout, assessor, journal, trace } = this;
    const { gate, unattended, planner, control } = this.sabotage;
    const lidar = layout.site.config.lidar && {
      lidarModel: CONDITIONS.lidar,
      seed: this.dice.between(0, 1e9),
    };
    const daemon = new VirtualDaemon({
      site: layout.site,
      assessor,
      start,
      journal,
      gate,
      unattended,
      timeSource: { bootId: `at ${this.bootedAtS}`, isTrusted: () => this.isClockTrusted },
      planner,
      control,
      ...lidar,
    });
    const { motion } = daemon;
    const send = motion.send.bind(motion);
    motion.send = (command) => {
      if (command.type === "drive") this.notePermit(command.permit);
      send(command);
    };
    motion.simulator.onCommand = ({ leftMps, rightMps }) =>
      trace.commands.push({ atS: this.nowS, leftMps, rightMps });
    motion.everyTick(() => {
      const { x, y, heading } = this.truePose;
      trace.samples.push({ atS: trace.samples.length * TICK_S, x, y, heading });
      this.sensors.tick();
      for (const disc of motion.lidar ? trace.obstacles : []) {
        if (isDuring(this.nowS, disc)) motion.world.clutter.add(disc);
        else motion.world.clutter.delete(disc);
      }
    });
    this.wearWheels(motion);
    return daemon;
  }

  /** No two motors or tyres are alike, and a board's counts are seldom zero at the start. */
  private wearWheels({ simulator }: VirtualMotion): void {
    const { dice } = this;
    const { both, each_with_fixes, each_without } = CONDITIONS.tyre_error;
    const { inputs, lidar } = this.layout.site.config;
    const hasFixes = inputs.position || (lidar && this.trace.walls.length > 0);
    simulator.drivetrain = this.layout.drivetrain;
    const grip = dice.around(1, both);
    for (const wheel of [simulator.left, simulator.right]) {
      wheel.grip = dice.around(grip, hasFixes ? each_with_fixes : each_without);
      wheel.count = Math.round(dice.between(1e6, 1e7));
    }
  }

  private tapModel(): void {
    const assess = this.assessor.assess.bind(this.assessor);
    this.assessor.assess = async (request) => {
      const answer = await assess(request);
      if (!this.spoilAnswer) return answer;
      // The supervisor must not trust this type either.
      return (await this.spoilAnswer(answer)) as Assessment;
    };
  }

  private tapJournal(): void {
    const append = this.journal.append.bind(this.journal);
    this.journal.append = (batch) => {
      if (this.diskFull) throw new Error("database or disk is full");
      append(batch);
      for (const entry of batch.entries) this.noteEntry(entry);
    };
  }

  private noteEntry(entry: Entry): void {
    if (entry.type === "permit" || entry.type === "docking") this.journalledPermits.add(entry.permit.id);
    else if (entry.type === "arrival") this.note({ type: "arrival", stopId: entry.stopId });
    else if (entry.type === "stop") this.note({ type: "stop", cause: entry.cause });
    else if (entry.type === "stop-unconfirmed" || entry.type === "gap") this.note({ type: entry.type });
    else if (entry.type === "proposal" && entry.decision === "execute") {
      this.note({ type: "proposal", valid: entry.plan.join() === this.meaning?.join() });
    }
  }
}
