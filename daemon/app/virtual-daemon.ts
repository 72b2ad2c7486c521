import type { Control } from "../core/control/control.ts";
import type { Assessment } from "../core/decision/assessment.ts";
import { UNATTENDED, type Unattended } from "../core/errands/unattended.ts";
import { GATE, type Gate } from "../core/gate/gate.ts";
import type { Pose } from "../core/geometry/geometry.ts";
import type { ModelState } from "../core/messages/status.ts";
import { type Journal, openJournal } from "../journal/journal.ts";
import { LocalMapping } from "../mapping/link.ts";
import type { StopMark } from "../motion/stop-mark.ts";
import type { VirtualLidarOptions } from "../motion/virtual-lidar.ts";
import { VirtualMotion, type VirtualMotionOptions } from "../motion/virtual-motion.ts";
import { LOCAL_PLANNER, type Planner } from "../planning/planner.ts";
import type { TimeSource } from "../platform/time-source.ts";
import type { Assessor, AssessRequest } from "../reader/assessor.ts";
import { reassess } from "../reader/reassess.ts";
import { type Site, simulatedWorld } from "../site/site.ts";
import { Supervisor, TICK_S } from "../supervisor/supervisor.ts";

const EPOCH_MS = Date.UTC(2026, 0, 1);

/** Decides from recorded readings, by their text, with no model. Set `state` to play a model that fails. */
export class RecordedAssessor implements Assessor {
  state: ModelState = { state: "ready", file: "recorded", sha256: "0".repeat(64), backend: "none", pid: 0 };

  constructor(private readonly evidenceByText: ReadonlyMap<string, unknown>) {}

  async assess(request: AssessRequest): Promise<Assessment> {
    if (this.state.state === "failed") throw new Error(this.state.reason);
    const evidence = this.evidenceByText.get(request.text);
    if (evidence === undefined) throw new Error(`No reading by the model is recorded for "${request.text}".`);
    return reassess(request, evidence);
  }

  model(): ModelState {
    return this.state;
  }

  async settled(): Promise<ModelState> {
    return this.state;
  }

  async close(): Promise<void> {}
}

export interface VirtualDaemonOptions {
  site: Site;
  assessor: Assessor;
  start?: Pose;
  /** For the world's people and the lidar's noise. */
  seed?: number;
  /** Changes to the simulated lidar, which the robot has if its config names one. */
  lidarModel?: Omit<VirtualLidarOptions, "floorPlan">;
  simulator?: VirtualMotionOptions["simulator"];
  /** In memory by default. Hand a second daemon the first one's journal to play a restart. */
  journal?: Journal;
  /** How much later than the last daemon's this one's calendar starts. */
  wallOffsetMs?: number;
  /** By default the calendar is trusted. */
  timeSource?: TimeSource;
  stopMark?: StopMark;
  /** It can make a map only if it has a folder for that. */
  mappingFolder?: string;
  /** The real ones by default. */
  gate?: Gate;
  unattended?: Unattended;
  planner?: Planner;
  control?: Control;
}

/**
 * The real supervisor, gate, journal and motion against the simulator. Time passes only in `motion.advance`.
 * Await `arm`, `ask`, `approve` and `resume` directly; `cancel` and `ending` need time to pass first.
 */
export class VirtualDaemon {
  readonly motion: VirtualMotion;
  readonly journal: Journal;
  readonly supervisor: Supervisor;
  /** Change it to step the wall clock. */
  wallOffsetMs: number;

  constructor(options: VirtualDaemonOptions) {
    const { site, assessor, start, seed, lidarModel, simulator, journal, control } = options;
    const { gate = GATE, unattended = UNATTENDED, planner = LOCAL_PLANNER } = options;
    const { robot, inputs, lidar, driver } = site.config;
    const motion = new VirtualMotion({
      robot,
      inputs,
      start,
      seed,
      simulator,
      control,
      walls: simulatedWorld(site.config) ?? site.map.grid,
      scene: driver.kind === "simulator" ? driver : undefined,
      lidar: lidar && {
        floorPlan: site.map.lidarGrid ?? null,
        sensor: { x: lidar.x_m, y: lidar.y_m },
        ...lidarModel,
      },
    });
    this.motion = motion;
    this.wallOffsetMs = options.wallOffsetMs ?? 0;
    this.journal = journal ?? openJournal(":memory:");
    const clock = {
      nowS: () => motion.nowS(),
      catchUp: () => Promise.resolve(),
      wallMs: () => EPOCH_MS + this.wallOffsetMs + motion.nowS() * 1000,
    };
    // Repeatable, and still unique in a journal that outlives this daemon.
    const run = this.journal.newest("started")?.seq ?? 0;
    let ids = 0;
    const newId = (): string => `r${run}n${++ids}`;
    const parts = {
      site,
      clock,
      timeSource: options.timeSource ?? { bootId: `boot ${run}`, isTrusted: () => true },
      assessor,
      journal: this.journal,
      motion,
      lidar: motion.lidar?.scanProcessor,
      stopMark: options.stopMark,
      newId,
      version: "virtual",
      gate,
      unattended,
      planner,
      mapping: new LocalMapping(options.mappingFolder ?? ""),
    };
    this.supervisor = new Supervisor(parts);

    let tickAtS = 0;
    motion.everyTick(() => {
      if (motion.supervisorFrozen || motion.nowS() < tickAtS) return;
      tickAtS = motion.nowS() + TICK_S;
      this.supervisor.tick();
    });
  }

  /** Lets time pass until no trip is under way. False if `limitS` went by first. */
  finishTrip(limitS = 600): boolean {
    return this.motion.advanceUntil(() => this.motion.status().state !== "moving", limitS);
  }
}
