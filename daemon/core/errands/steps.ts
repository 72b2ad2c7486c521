import type { Point, Pose } from "../geometry/geometry.ts";
import type { Trip } from "../grounding/world.ts";
import type { Visit } from "../language/readings.ts";
import type { Places } from "../world/places.ts";

/** A place on the map, or a pose under an id that no place has. */
export interface Goal {
  id: string;
  pose?: Pose | undefined;
  /** Where the map had the place when the errand was last put to a person. */
  position?: Point | null | undefined;
}

/** At a stop, until a person says "Done" or the time runs out. */
export interface Wait {
  do: "wait";
  stopId: string;
  /** A carrying errand of the first release does not say which. */
  purpose?: Visit["tray"] | "call" | "message" | "time";
  /** In place of the policy's time. */
  forS?: number;
  message?: string;
  /** With no "Done", the errand ends here. A load that is not delivered goes back to `backToId`. */
  isNeeded?: true;
  backToId?: string | undefined;
}

/** With this, people must answer for a load. One that is aboard at the start came from the sender's place. */
export interface HandOver {
  senderId?: string | undefined;
}

export type Step =
  | { do: "go"; goal: Goal }
  | Wait
  /** From the staging pose onto the charger. */
  | { do: "dock" };

export function stepsOf(goals: Goal[], waitsAtEach: boolean): Step[] {
  return goals.flatMap((goal): Step[] => [
    { do: "go", goal },
    ...(waitsAtEach ? [{ do: "wait", stopId: goal.id } as const] : []),
  ]);
}

export function stepsOfTrip({ plan, carrying, visits }: Trip, handOver?: HandOver): Step[] {
  const goals = plan.map((id) => ({ id }));
  if (!visits) return stepsOf(goals, carrying ?? false);
  let loadedAtId = handOver?.senderId;
  return goals.flatMap((goal, at): Step[] => {
    const { tray, waitS, message, isCall } = visits[at] ?? {};
    const purpose = tray ?? (message ? "message" : waitS ? "time" : isCall && handOver ? "call" : undefined);
    if (!purpose) return [{ do: "go", goal }];
    if (tray === "load") loadedAtId = goal.id;
    const backToId = tray === "unload" && loadedAtId !== goal.id ? loadedAtId : undefined;
    const wait: Wait = {
      do: "wait",
      stopId: goal.id,
      purpose,
      ...(waitS && { forS: waitS }),
      ...(message && { message }),
      ...(handOver && (tray === "load" || tray === "unload") && { isNeeded: true, backToId }),
    };
    return [{ do: "go", goal }, wait];
  });
}

/** The steps, with where the map has each place now. */
export function placedOn(places: Places, steps: Step[]): Step[] {
  return steps.map((step) =>
    step.do === "go"
      ? { ...step, goal: { ...step.goal, position: places.get(step.goal.id)?.position ?? null } }
      : step,
  );
}

export function goalsOf(steps: Step[]): Goal[] {
  return steps.flatMap((step) => (step.do === "go" ? step.goal : []));
}

export function stopIdsOf(steps: Step[]): string[] {
  return goalsOf(steps).map(({ id }) => id);
}

export function isCarrying(steps: Step[]): boolean {
  return steps.some(
    (step) => step.do === "wait" && !["call", "message", "time"].includes(step.purpose ?? ""),
  );
}

/** The first steps, as far as one permit can cover them. Motion drives, and does nothing else. */
export function firstRun(steps: Step[]): Step[] {
  const end = steps.findIndex((step) => step.do !== "go");
  return end < 0 ? steps : steps.slice(0, end);
}

/** A step that was cut short is done again, and the robot may have been moved, so it goes back to that place first. */
export function stepsToResume(steps: Step[], step: number): Step[] {
  if (step >= steps.length) return [];
  return steps.slice(steps.findLastIndex((earlier, index) => index <= step && earlier.do === "go"));
}
