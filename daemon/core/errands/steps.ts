import type { Point, Pose } from "../geometry/geometry.ts";

/** A place on the map, or a pose under an id that no place has. */
export interface Goal {
  id: string;
  pose?: Pose | undefined;
  /** Where the map had the place when the errand was last put to a person. */
  position?: Point | null | undefined;
}

export type Step =
  | { do: "go"; goal: Goal }
  /** For a person to load or unload, and say "Done". */
  | { do: "wait"; stopId: string }
  /** From the staging pose onto the charger. */
  | { do: "dock" };

export function stepsOf(goals: Goal[], waitsAtEach: boolean): Step[] {
  return goals.flatMap((goal): Step[] => [
    { do: "go", goal },
    ...(waitsAtEach ? [{ do: "wait", stopId: goal.id } as const] : []),
  ]);
}

export function goalsOf(steps: Step[]): Goal[] {
  return steps.flatMap((step) => (step.do === "go" ? step.goal : []));
}

export function stopIdsOf(steps: Step[]): string[] {
  return goalsOf(steps).map(({ id }) => id);
}

export function hasWaits(steps: Step[]): boolean {
  return steps.some((step) => step.do === "wait");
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
