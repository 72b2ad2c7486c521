import type { SwitchedOff } from "../core/gate/gate.ts";
import type { Proposal } from "../core/gate/proposal.ts";
import type { Announcer } from "./dialogue/announcer.ts";
import type { Recorder } from "./records/recorder.ts";
import type { Battery } from "./robot/battery.ts";
import type { Situation } from "./situation.ts";

/** Ways to break the supervisor on purpose, for tests and drills. The daemon has none of them. */
export interface PlantedFaults {
  switchedOff?: SwitchedOff;
  /** Stands for a defect in the planner: changes a proposal before the gate sees it. */
  distortProposal?: (proposal: Proposal) => Proposal;
}

/** What every stage of an errand works with. */
export interface Services {
  situation: Situation;
  recorder: Recorder;
  announcer: Announcer;
  battery: Battery;
  faults: PlantedFaults;
  /** Unique across restarts, and without a full stop. */
  newId(): string;
}
