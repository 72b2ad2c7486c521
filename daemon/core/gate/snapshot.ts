import type { Dock } from "../contract/dock.ts";
import type { RobotConfig } from "../contract/robot-config.ts";
import type { Pose } from "../geometry/geometry.ts";
import type { OccupancyGrid } from "../world/grid.ts";
import type { SemanticMap } from "../world/map-schema.ts";
import type { Policy } from "./policy.ts";

/** The motion process's last report. */
export interface RobotState {
  atS: number;
  state: "disarmed" | "idle" | "moving";
  armId: string | null;
  pose: Pose;
  poseTrusted: boolean;
  travelSinceFixM: number;
  topSpeedMps: number;
  board: { ready: boolean; detail: string };
  inputs: { source: string; problem: string | null }[];
}

export interface Standing {
  rule: "schedule" | "return";
  /** Those that are left. */
  stops: string[];
  constraints: unknown;
}

/** The part of a snapshot that changes from moment to moment. The journal keeps it with each verdict. */
export interface Moment {
  /** On the monotonic clock. */
  nowS: number;
  /** The calendar, for the calibration's age only. */
  dateMs: number;
  motion: RobotState;
  /** Null while no model is running. */
  modelId: string | null;
  unavailable: string[];
  /** The latest proposals that were given a permit. */
  permitted: string[];
  /** A person has asked it to wait. */
  paused?: boolean | undefined;
  /** A map is being made, so the pose may not be on the saved one. */
  mapping?: boolean | undefined;
  /** The charger that an operator has shown it. */
  dock?: Dock | undefined;
  /** The record that the active errand rests on: its schedule, or the approved errand whose load it takes back. */
  standing?: Standing | undefined;
}

/** The part that changes only on a reload. Each id is a fingerprint of the content. */
export interface Domain {
  mapId: string;
  map: SemanticMap;
  /** The walls, as the map gives them. A map without is open floor. */
  grid?: OccupancyGrid;
  policyId: string;
  policy: Policy;
  calibrationId: string;
  calibratedAtMs: number | null;
  robot: RobotConfig;
}

/** All that the gate knows. */
export type Snapshot = Domain & Moment;

export type Source = "map" | "policy" | "calibration" | "model" | "motion" | "pose" | "sensors";

const MAX_REPORT_AGE_S = 0.5;

export function motionProblem({ nowS, motion }: Pick<Moment, "nowS" | "motion">): string | undefined {
  const ageS = nowS - motion.atS;
  if (!(ageS >= 0 && ageS <= MAX_REPORT_AGE_S)) return `the motion report is ${ageS.toFixed(2)} s old`;
  return motion.board.ready ? undefined : `the motor board is not ready: ${motion.board.detail}`;
}

export function inputProblem({ motion }: Pick<Moment, "motion">, only?: string): string | undefined {
  const input = motion.inputs.find(({ source, problem }) => problem !== null && (only ?? source) === source);
  return input && `the ${input.source} input is unusable: ${input.problem}`;
}

function poseProblem(snapshot: Snapshot): string | undefined {
  const { pose, poseTrusted } = snapshot.motion;
  const known = poseTrusted && Number.isFinite(pose.x + pose.y + pose.heading);
  return known ? inputProblem(snapshot, "position") : "the robot does not know where it is";
}

function calibrationProblem({ policy, calibratedAtMs, dateMs }: Snapshot): string | undefined {
  if (policy.calibration_valid_days === undefined) return undefined;
  // A date has no time zone, so today's may begin up to 14 hours from now.
  const dated = calibratedAtMs !== null && calibratedAtMs <= dateMs + 14 * 3_600_000;
  return dated ? undefined : "the calibration has no date, or is dated after this machine's clock";
}

/** Why each source cannot be relied on. The map and policy were validated when they loaded. */
export function sourceProblems(snapshot: Snapshot): Partial<Record<Source, string>> {
  const motion = motionProblem(snapshot);
  return {
    motion,
    pose: motion ?? poseProblem(snapshot),
    sensors: motion ?? inputProblem(snapshot),
    calibration: calibrationProblem(snapshot),
    model: snapshot.modelId === null ? "the model is not running" : undefined,
  };
}
