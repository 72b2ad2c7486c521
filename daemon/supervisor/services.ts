import type { ErrandStore } from "../core/errands/store.ts";
import type { Unattended } from "../core/errands/unattended.ts";
import type { Gate } from "../core/gate/gate.ts";
import type { Planner } from "../planning/planner.ts";
import type { Announcer } from "./dialogue/announcer.ts";
import type { Recorder } from "./records/recorder.ts";
import type { Battery } from "./robot/battery.ts";
import type { TrustedClock } from "./robot/trusted-clock.ts";
import type { Situation } from "./situation.ts";

/** What every stage of an errand works with. */
export interface Services {
  situation: Situation;
  /** It changes only by what `recorder` is given. */
  errands: Omit<ErrandStore, "apply">;
  recorder: Recorder;
  announcer: Announcer;
  battery: Battery;
  trustedClock: TrustedClock;
  gate: Gate;
  unattended: Unattended;
  planner: Planner;
  /** Unique across restarts, and without a full stop. */
  newId(): string;
}
