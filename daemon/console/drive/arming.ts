import { computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { distanceM, type Point, type Pose } from "../../core/geometry/geometry.ts";
import type { Status } from "../../core/messages/status.ts";
import { call } from "../link/http.ts";
import { isOperator, status } from "../link/live.ts";
import { messageOf } from "../parts/helpers.ts";
import { besideButtons, sentence } from "../parts/wording.ts";
import type { Tool } from "../plan/gestures.ts";
import { REACH_PX } from "../plan/map-layer.tsx";
import { ahead, HANDLE_PX } from "../plan/robot-layer.tsx";

interface ArmingState {
  byHand?: boolean;
  /** Where the operator has put the robot so far. */
  pose?: Pose;
  busy?: boolean;
  problem?: string;
}

export const arming: Signal<ArmingState> = signal({});

export const canFindItself: ReadonlySignal<boolean> = computed(() =>
  Boolean(status.value?.lidar && status.value.lidar.state !== "watching"),
);

/** The spots that the lidar could not tell apart, for whoever may choose between them. */
export function candidates(): Status["candidates"] {
  const isAsked = isOperator.value && status.value?.state === "disarmed" && !arming.value.byHand;
  return isAsked ? (status.value?.candidates ?? []) : [];
}

export const isPlacing: ReadonlySignal<boolean> = computed(() => {
  if (!isOperator.value || status.value?.state !== "disarmed") return false;
  return arming.value.byHand ?? !(status.value.poseTrusted || canFindItself.value);
});

// A placement is for one arming. Left over, it would put the robot back where it once stood.
const isDisarmed = computed(() => status.value?.state === "disarmed");
effect(() => {
  if (!isDisarmed.value) arming.value = {};
});

export function place(change: Partial<Pose>): void {
  arming.value = { byHand: true, pose: { x: 0, y: 0, heading: 0, ...arming.value.pose, ...change } };
}

export async function arm(pose?: Pose): Promise<void> {
  const { busy, byHand, pose: placed } = arming.value;
  if (busy) return;
  const settle = (result: ArmingState): void => {
    arming.value = isDisarmed.value ? { byHand, pose: placed, ...result } : {};
  };
  settle({ busy: true });
  try {
    const reply = await call("POST /arm", { pose: pose && { x: pose.x, y: pose.y, heading: pose.heading } });
    if (reply.armed) settle({});
    else if (reply.candidates?.length) settle({ byHand: false, pose: undefined });
    else settle({ problem: `${sentence(reply.refusal.reason)} ${besideButtons(reply.refusal)}` });
  } catch (error) {
    settle({ problem: messageOf(error) });
  }
}

export const PLACING_TOOL: Tool = {
  tap: (at, view) => place({ ...at, heading: arming.value.pose?.heading ?? view.turnRad }),
  grab(at, view) {
    const { pose } = arming.value;
    const isNear = (point: Point): boolean => distanceM(point, at) * view.pxPerM < 1.3 * REACH_PX;
    if (!pose) return undefined;
    if (isNear(ahead(pose, { x: HANDLE_PX / view.pxPerM, y: 0 }))) {
      return (to) => place({ heading: Math.atan2(to.y - pose.y, to.x - pose.x) });
    }
    return isNear(pose) ? place : undefined;
  },
};
