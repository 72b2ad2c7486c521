import { distanceM, type Point } from "../../core/geometry/geometry.ts";
import type { LidarLink } from "../../lidar/link.ts";
import type { Situation } from "../situation.ts";

/** A closed door is still there when the robot has turned its back. A person is not, for long. */
const REMEMBERED_FOR_S = 180;
/** What is further off did not block it, and may be someone passing through the only other door. */
const REMEMBERED_WITHIN_M = 1.5;
/** Holds that are nearer to each other than this are one hold, so that edging forward resets no clock. */
const PROGRESS_M = 0.5;

/** What is in the way, in the map's frame. Only a tracking lidar can leave out the walls. */
export function clutterOf({ site, motion }: Situation, lidar: LidarLink | undefined): Point[] {
  const view = lidar?.view();
  if (view?.state === "tracking" && !site.config.inputs.obstacles) return view.clutter;
  return motion.status().trip?.blockedBy ?? [];
}

export interface Attempt {
  obstacles: Point[];
  /** Those that are new, which make it a detour. */
  seen?: Point[];
}

/** Decides, for one errand, when a hold has lasted long enough to go round or to give up. */
export class Detours {
  count = 0;
  private hold: { at: Point; sinceS: number; lookAtS: number } | undefined;
  private isHolding = false;
  private inTheWay: Point[] = [];
  private sightings: { atS: number; points: Point[] }[] = [];

  constructor(
    private readonly situation: Situation,
    /** What the sensors see now and the map does not have, in the map's frame. */
    private readonly clutter: () => Point[],
  ) {}

  held(): void {
    const { site, motion } = this.situation;
    const [at, sinceS] = [motion.status().pose, this.situation.nowS()];
    this.isHolding = true;
    if (this.hold && distanceM(this.hold.at, at) < PROGRESS_M) return;
    this.hold = { at, sinceS, lookAtS: sinceS + site.config.policy.detours.after_s };
  }

  cleared(): void {
    this.isHolding = false;
  }

  /** The time that it has been held starts again. */
  forgetHold(): void {
    this.hold = undefined;
  }

  /** "look" asks for the permit to be given up, and for a new route. */
  advise(): "look" | "give-up" | undefined {
    const { hold } = this;
    if (!hold || !this.isHolding) return undefined;
    const nowS = this.situation.nowS();
    const { after_s, give_up_s, max } = this.situation.site.config.policy.detours;
    if (nowS - hold.sinceS >= give_up_s) return "give-up";
    if (nowS < hold.lookAtS || this.count >= max) return undefined;
    hold.lookAtS = nowS + after_s;
    this.inTheWay = [...this.clutter()];
    return this.inTheWay.length > 0 ? "look" : undefined;
  }

  /** What to plan round, best first: what was just seen, or else the old way, on which it holds again until that clears. */
  attempts(): Attempt[] {
    const nowS = this.situation.nowS();
    const seen = this.inTheWay.splice(0);
    const own = this.sightings.flatMap(({ atS, points }) => (nowS - atS <= REMEMBERED_FOR_S ? points : []));
    const earlier = this.situation.blocked().filter((point) => !own.includes(point));
    // A door that an earlier trip found closed may be open by now.
    const memories = earlier.length > 0 ? [[...earlier, ...own], own] : [own];
    return [
      ...(seen.length > 0 ? memories.map((memory) => ({ obstacles: [...memory, ...seen], seen })) : []),
      ...memories.flatMap((obstacles) => (obstacles.length > 0 ? { obstacles } : [])),
      { obstacles: [] },
    ];
  }

  wentRound(seen: Point[]): void {
    const { pose } = this.situation.motion.status();
    const points = seen.filter((point) => distanceM(pose, point) <= REMEMBERED_WITHIN_M);
    this.sightings.push({ atS: this.situation.nowS(), points });
    this.situation.blockages.note(points, this.situation.nowS());
    this.count += 1;
    this.hold = undefined;
  }
}
