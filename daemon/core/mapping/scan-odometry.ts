import type { Pose } from "../geometry/geometry.ts";
import type { Sighting } from "../localize/tracker.ts";
import { Companions } from "./companions.ts";
import { FrontEnd } from "./front-end.ts";
import { composed, offsetOf } from "./keyframe.ts";
import { isKeyframe, RECENT_KEYFRAMES, toMatch } from "./mapper.ts";
import { type PosedView, viewOf } from "./view.ts";

/** With less of a scan on the last few metres' walls, the robot may have been carried off. */
const LEAST_OVERLAP = 0.25;

/** The mapper's front end alone. It closes no loop, so its pose drifts a little but never jumps, and each scan costs the same. */
export class ScanOdometry {
  private readonly companions = new Companions();
  private readonly frontEnd: FrontEnd;
  private recent: PosedView[];

  constructor(start: Pose, first: Sighting) {
    const view = viewOf(toMatch(first, this.companions), []);
    this.recent = [{ pose: start, view }];
    this.frontEnd = new FrontEnd(view, first);
  }

  /** Undefined if the scan does not fit those before it. */
  follow(sighting: Sighting): Pose | undefined {
    const step = this.frontEnd.follow({ ...sighting, outline: toMatch(sighting, this.companions) });
    if (!step || step.overlap < LEAST_OVERLAP) return undefined;
    const last = this.recent.at(-1) as PosedView;
    const pose = composed(last.pose, step.offset);
    if (!isKeyframe(step, last.view)) return pose;
    const view = viewOf(step.outline, this.recentFrom(pose));
    this.recent = [...this.recent, { pose, view }].slice(-RECENT_KEYFRAMES);
    this.frontEnd.restart(this.recentFrom(pose));
    return pose;
  }

  private recentFrom(here: Pose): PosedView[] {
    return this.recent.map(({ view, pose }) => ({ view, pose: offsetOf(here, pose) }));
  }
}
