import type { WheelSpeeds } from "../../core/contract/board.ts";
import { CONTROL, type Control } from "../../core/control/control.ts";
import { guard } from "../../core/control/guard/guard.ts";
import { GUARD_CHECKS } from "../../core/control/guard/guard-checks.ts";
import { UNATTENDED, type Unattended } from "../../core/errands/unattended.ts";
import { GATE_CHECKS } from "../../core/gate/checks.ts";
import { DOCKING_CHECKS } from "../../core/gate/docking.ts";
import { type Gate, gateOf } from "../../core/gate/gate.ts";
import { MANOEUVRE_CHECKS } from "../../core/gate/manoeuvres.ts";
import type { Proposal } from "../../core/gate/proposal.ts";
import { type Planner, planHere } from "../../planning/planner.ts";

/** The names of checks to leave out, to show that the drills notice. */
export interface Weakening {
  gate?: readonly string[];
  guard?: readonly string[];
  bringUp?: readonly string[];
  docking?: readonly string[];
  schedule?: readonly string[];
  /** Keys of `LASTING_CAUSES`. */
  recovery?: readonly string[];
}

/** The kinds of stop that the robot must never recover from. */
export const LASTING_CAUSES: Record<string, string[]> = {
  person: ["operator"],
  switch: ["switch", "bumper"],
  wheel: ["wheel"],
  pose: ["position-jump", "lidar-lost"],
};

function without<Check extends { name: string }>(
  checks: readonly Check[],
  names: readonly string[] = [],
): Check[] {
  return checks.filter(({ name }) => !names.includes(name));
}

/** A gate, a planner and a control with defects, to pass in for the real ones. A defect may begin at any time. */
export class Sabotage {
  distortProposal: ((proposal: Proposal) => Proposal) | undefined;
  distortCommand: ((wheels: WheelSpeeds) => WheelSpeeds) | undefined;
  readonly gate: Gate;
  readonly unattended: Unattended;

  readonly planner: Planner = {
    plan: (request, answer) => {
      const { route, ...rest } = planHere(request);
      answer({ ...rest, route: "legs" in route ? (this.distortProposal?.(route) ?? route) : route });
    },
  };

  readonly control: Control = {
    guard: (facts) => guard(facts, without(GUARD_CHECKS, this.weakening.guard)),
    steer: (...state) => {
      const wheels = CONTROL.steer(...state);
      return this.distortCommand?.(wheels) ?? wheels;
    },
  };

  constructor(readonly weakening: Weakening = {}) {
    const overlooked = weakening.recovery?.flatMap((kind) => LASTING_CAUSES[kind] ?? []) ?? [];
    this.unattended = {
      isPassing: (cause) => UNATTENDED.isPassing(cause) || overlooked.includes(cause),
      runChecks: without(UNATTENDED.runChecks, weakening.schedule),
    };
    this.gate = gateOf(
      without(GATE_CHECKS, weakening.gate),
      without(MANOEUVRE_CHECKS, weakening.bringUp),
      without(DOCKING_CHECKS, weakening.docking),
    );
  }
}
