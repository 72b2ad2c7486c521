// What keeps a robot that nobody minds from moving: causes that it does not recover from, and runs that it does not make.
import { isPassing } from "../contract/stop.ts";

/** A run that could not begin within this time is missed. It covers a restart. */
export const LATEST_MS: number = 120_000;

export interface DueRun {
  lateMs: number;
  /** And not about to arm itself. */
  isDisarmed: boolean;
  isLastRunOpen: boolean;
  batteryProblem: string | undefined;
}

export interface Unattended {
  isPassing(cause: string): boolean;
  /** Each says why a run is missed. */
  runChecks: readonly { name: string; problem(run: DueRun): string | false | undefined }[];
}

export const UNATTENDED: Unattended = {
  isPassing,
  runChecks: [
    {
      name: "on-time",
      problem: (run) => run.lateMs > LATEST_MS && "the robot was off, or did not know the time",
    },
    { name: "armed", problem: (run) => run.isDisarmed && "the robot is disarmed" },
    { name: "one-at-a-time", problem: (run) => run.isLastRunOpen && "the run before it has not ended" },
    { name: "battery", problem: (run) => run.batteryProblem },
  ],
};
