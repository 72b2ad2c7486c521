import type { Pose } from "../geometry/geometry.ts";
import { movedLike } from "../geometry/plane.ts";
import { Finder } from "./finder.ts";
import { type Sighting, Tracker } from "./tracker.ts";
import type { WallField } from "./wall-field.ts";

export interface Estimate extends Pose {
  /** The pose is then only the wheels' guess. */
  lost: boolean;
}

/** For a robot that someone else drives: tracks it, and searches the whole map whenever it is lost. */
export class Localizer {
  private readonly field: WallField;
  private state: Tracker | Finder;
  private last: { pose: Pose; wheelPose: Pose } | undefined;

  constructor(field: WallField, start?: Pose) {
    this.field = field;
    this.state = start ? new Tracker(field, start) : new Finder(field);
  }

  follow(sighting: Sighting): Estimate {
    const { wheelPose } = sighting;
    if (this.state instanceof Tracker) this.state.follow(sighting);
    else this.state = this.state.follow(sighting) ?? this.state;
    const from = this.last ?? { pose: { x: 0, y: 0, heading: 0 }, wheelPose };
    const pose =
      this.state instanceof Tracker ? this.state.pose : movedLike(from.pose, from.wheelPose, wheelPose);
    this.last = { pose, wheelPose };
    if (this.state instanceof Tracker && this.state.lost) this.state = new Finder(this.field);
    return { ...pose, lost: this.state instanceof Finder };
  }
}
