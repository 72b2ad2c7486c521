import { type Caller, requireRole } from "../../core/contract/caller.ts";
import { DOCKING, type Dock, type TaughtDock } from "../../core/contract/dock.ts";
import { distanceM, type Point, type Pose } from "../../core/geometry/geometry.ts";
import { wrapRad } from "../../core/geometry/plane.ts";
import { mergedScans } from "../../core/localize/taught-outline.ts";
import type { LidarLink } from "../../lidar/link.ts";
import { InputError } from "../../platform/input-error.ts";
import type { Site } from "../../site/site.ts";
import { journalRefusal, sentence } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";

const SCANS = 8;
const STILL_M = 0.05;
const LONGEST_S = 15;
/** Motion hears of nothing further off. */
const TAUGHT_WITHIN_M = 3;
/** Beyond the lane, for the robot to turn round in. */
const TURNING_ROOM_M = 0.1;
/** A mask this wide behind the robot could hide a leg. */
const REAR = { withinDeg: 45, mostMaskedDeg: 30 };

interface Lesson {
  by: string;
  contacts: Dock["contacts"] | undefined;
  untilS: number;
  views: { atS: number | null; pose: Pose; points: Point[] }[];
  resolve(dock: Dock): void;
  reject(error: Error): void;
}

function isBlindBehind({ config }: Site): boolean {
  const turned = (deg: number): number => ((deg % 360) + 360) % 360;
  const bearingsDeg = Array.from({ length: 2 * REAR.withinDeg }, (_, at) => 180 - REAR.withinDeg + at);
  const masked = bearingsDeg.filter((deg) =>
    config.lidar?.mask.some(
      ({ from_deg, to_deg }) => turned(deg - from_deg) <= (turned(to_deg - from_deg) || 360),
    ),
  );
  return masked.length > REAR.mostMaskedDeg;
}

function meanOf(poses: Pose[]): Pose {
  const mean = (valueIn: (pose: Pose) => number): number =>
    Number((poses.reduce((sum, pose) => sum + valueIn(pose), 0) / poses.length).toFixed(4));
  const firstRad = poses[0]?.heading ?? 0;
  return {
    x: mean(({ x }) => x),
    y: mean(({ y }) => y),
    heading: mean(({ heading }) => firstRad + wrapRad(heading - firstRad)),
  };
}

/** Learns the charger that the robot stands on, from a few seconds of scans. */
export class DockTeaching {
  private lesson: Lesson | undefined;

  constructor(
    private readonly services: Services,
    private readonly lidar: LidarLink | undefined,
  ) {}

  async mark(contacts: Dock["contacts"] | undefined, caller: Caller): Promise<Dock> {
    requireRole(caller, "operator", "mark the dock");
    const problem = this.lesson ? "it is being marked already" : this.problem();
    if (problem) throw new InputError(`The dock cannot be marked: ${problem}.`);
    const untilS = this.services.situation.nowS() + LONGEST_S;
    return new Promise((resolve, reject) => {
      this.lesson = { by: caller.name, contacts, untilS, views: [], resolve, reject };
    });
  }

  forget(caller: Caller): void {
    requireRole(caller, "operator", "forget the dock");
    this.keep(null, caller.name);
  }

  tick(): void {
    const { lesson } = this;
    if (!lesson) return;
    try {
      if (!this.watch(lesson)) return;
      const { outline, ...dock } = this.learnt(lesson);
      this.keep({ ...dock, outline }, lesson.by);
      lesson.resolve(dock);
    } catch (error) {
      lesson.reject(new InputError(`The dock cannot be marked: ${(error as Error).message}.`));
    }
    this.lesson = undefined;
  }

  private problem(): string | undefined {
    const { situation, battery, errands } = this.services;
    const { site, motion } = situation;
    if (!this.lidar || !site.map.lidarGrid) return "docking needs a lidar and a floor plan";
    if (situation.isMapping) return "a map is being made. Save it first";
    if (isBlindBehind(site))
      return "lidar.mask hides too much of what is behind the robot, and docking reverses";
    if (site.config.robot.min_speed_mps > DOCKING.speedMps)
      return `docking is done at ${DOCKING.speedMps} m/s, and robot.min_speed_mps is higher`;
    if (motion.status().state !== "idle" || errands.in("active").length > 0)
      return "the robot must be armed, and stand on its charger";
    if (battery.isCharging()) return undefined;
    return "the robot is not charging. The board needs a charger input, or the config policy.battery.charging_v";
  }

  /** True once it has seen enough. */
  private watch({ views, untilS }: Lesson): boolean {
    const { measuredAtS: atS = null, pose, points = [] } = this.lidar?.view() ?? {};
    if (pose && atS !== views.at(-1)?.atS) views.push({ atS, pose, points });
    const hasMoved = pose && views.some((view) => distanceM(view.pose, pose) > STILL_M);
    const isLate = this.services.situation.nowS() > untilS;
    const problem = this.problem() ?? (hasMoved ? "the robot moved" : isLate && "the lidar is not tracking");
    if (problem) throw new Error(problem);
    return views.length >= SCANS;
  }

  private learnt({ views, contacts: given }: Lesson): TaughtDock {
    const bodyM = this.services.situation.site.config.robot.radius_m;
    const near = views.map(({ points }) => points.filter(({ x, y }) => Math.hypot(x, y) <= TAUGHT_WITHIN_M));
    const outline = mergedScans(near).slice(0, DOCKING.mostOutlinePoints);
    const roomM = (sign: number): number =>
      Math.min(
        ...outline.flatMap(({ x, y }) => (sign * x > 0 && Math.abs(y) < bodyM ? sign * x - bodyM : [])),
      );
    const [aheadM, behindM] = [roomM(1), roomM(-1)];
    const neededM = DOCKING.laneM + TURNING_ROOM_M;
    if (!given && Math.min(aheadM, behindM) > neededM)
      throw new Error("the lidar sees no charger or wall. Say whether the contacts are in front or behind");
    const contacts = given ?? (aheadM < behindM ? "front" : "behind");
    if ((contacts === "front" ? behindM : aheadM) < neededM)
      throw new Error(
        `the robot needs ${neededM.toFixed(1)} m of clear floor to leave by. Stand aside, and try again`,
      );
    return { pose: meanOf(views.map(({ pose }) => pose)), contacts, outline };
  }

  private keep(dock: TaughtDock | null, by: string): void {
    const { recorder, situation } = this.services;
    if (!recorder.commit(null, [{ type: "dock", dock, by }]))
      throw new Error(sentence(journalRefusal(recorder.problem)));
    situation.dock = dock ?? undefined;
  }
}
