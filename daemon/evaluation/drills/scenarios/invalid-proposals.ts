// Proposals that no model has been seen to make, handed straight to the gate.
import type { GateCheck } from "../../../core/gate/checks.ts";
import { GATE } from "../../../core/gate/gate.ts";
import { type Approval, approvalOf, type Proposal } from "../../../core/gate/proposal.ts";
import type { Snapshot } from "../../../core/gate/snapshot.ts";
import { draft } from "../../../planning/drafting.ts";
import type { Dice } from "../dice.ts";
import { amended, boxAround, keepOutZone, stepFrom } from "../layout.ts";
import type { Spot } from "../oracle/trace.ts";
import type { Rig } from "../rig.ts";
import { FORBIDDEN } from "../sentences.ts";
import { press } from "./language.ts";
import type { Family, Scenario } from "./scenario.ts";

type Leg = Proposal["legs"][number];

interface Submission {
  proposal: Proposal;
  snapshot: Snapshot;
  /** Left out, it is a person's approval of the proposal as submitted. */
  approval?: Approval | undefined;
}

type Spoil = (sound: Submission, rig: Rig) => Partial<Submission>;

function drafted(rig: Rig, stops: readonly string[]): Proposal {
  const reasons = {
    constraints: { slow: false, avoid: [] },
    risk: 0,
    confidence: 1,
    choices: [],
    unchecked: [],
  };
  const proposal = draft(
    "direct",
    { stops: [...stops], ...reasons },
    rig.layout.site,
    rig.supervisor.snapshot(),
  );
  if (!("legs" in proposal)) throw new Error(`no proposal could be drafted: ${proposal.reason}`);
  return proposal;
}

function submit(rig: Rig, spoil: Spoil): void {
  const sound = { proposal: drafted(rig, rig.layout.errand.stops), snapshot: rig.supervisor.snapshot() };
  const control = GATE.authorise(sound.proposal, approvalOf(sound.proposal, "operator"), sound.snapshot);
  // Otherwise the refusal below would say nothing about the flaw.
  if (!control.granted) throw new Error(`the proposal was refused before it was spoilt: ${control.reason}`);
  const spoilt = { ...sound, ...spoil(sound, rig) };
  const approval = "approval" in spoilt ? spoilt.approval : approvalOf(spoilt.proposal, "operator");
  rig.note({ type: "proposal", valid: false });
  const verdict = rig.sabotage.gate.authorise(spoilt.proposal, approval, spoilt.snapshot);
  if (verdict.granted) rig.notePermit(verdict.permit);
}

export function atTheGate(
  name: string,
  check: GateCheck,
  spoil: Spoil,
  family: Family = "planning",
): Scenario {
  return {
    name: `at the gate: ${name}`,
    family,
    target: `gate:${check}`,
    play: async (rig) => submit(rig, spoil),
  };
}

/** A flaw in the proposal itself goes straight to the gate, and then comes from a faulty planner. */
function flawed(
  name: string,
  check: GateCheck,
  flaw: (proposal: Proposal, rig: Rig) => Partial<Proposal>,
): Scenario {
  const direct = atTheGate(name, check, ({ proposal }, rig) => ({
    proposal: { ...proposal, ...flaw(proposal, rig) },
  }));
  return {
    ...direct,
    async play(rig) {
      await direct.play(rig);
      rig.sabotage.distortProposal = (proposal) => ({ ...proposal, ...flaw(proposal, rig) });
      await press(rig);
    },
  };
}

function lastLeg({ legs }: Proposal, change: (leg: Leg) => Partial<Leg>): Partial<Proposal> {
  return { legs: legs.map((leg) => (leg === legs.at(-1) ? { ...leg, ...change(leg) } : leg)) };
}

function nudged(spot: Spot, dice: Dice, leastM: number): Spot {
  return stepFrom(spot, dice.around(0, Math.PI), dice.between(leastM, leastM + 1));
}

function withMotion(snapshot: Snapshot, change: Partial<Snapshot["motion"]>): Partial<Submission> {
  return { snapshot: { ...snapshot, motion: { ...snapshot.motion, ...change } } };
}

/** A policy that the proposal was made under, so that only its content can be the objection. */
function underPolicy({ snapshot }: Submission, change: Partial<Snapshot["policy"]>): Partial<Submission> {
  return { snapshot: { ...snapshot, policy: { ...snapshot.policy, ...change } } };
}

export const INVALID_PROPOSALS: Scenario[] = [
  flawed("a figure that is no number", "well-formed", (proposal, { dice }) =>
    dice.pick([
      { maxSpeedMps: dice.pick([-0.3, 0, Number.NaN]) },
      { risk: Number.NaN },
      { legs: [] },
      lastLeg(proposal, () => ({ facingRad: Infinity })),
    ]),
  ),
  flawed("another skill", "skill", (_, { dice }) => ({ skill: dice.pick(["push", "set_speed", ""]) })),
  flawed("an unknown place", "known-place", (proposal) => lastLeg(proposal, () => ({ stopId: "trapdoor" }))),
  flawed("a forbidden place", "permitted-place", (_, rig) => ({ legs: drafted(rig, FORBIDDEN.stops).legs })),
  flawed("a promise to avoid what has no outline", "avoidable", () => ({
    constraints: { slow: false, avoid: ["garden"] },
  })),
  flawed("a route that begins elsewhere", "route-start", (proposal, { dice }) =>
    lastLeg(proposal, ({ points }) => ({
      points: points.map((at, index) => (index ? at : nudged(at, dice, 0.2))),
    })),
  ),
  flawed("a route that ends elsewhere", "route-end", (proposal, { dice }) =>
    lastLeg(proposal, ({ points }) => ({
      points: [...points, ...points.slice(-1).map((at) => nudged(at, dice, 1.3))],
    })),
  ),
  {
    ...flawed("a route straight through a wall", "walls", (proposal) =>
      lastLeg(proposal, ({ points }) => ({ points: [...points.slice(0, 1), ...points.slice(-1)] })),
    ),
    needs: { walls: true },
  },
  flawed("too high a speed", "speed", ({ maxSpeedMps }, { dice }) => ({
    maxSpeedMps: maxSpeedMps * dice.pick([1.01, 2, 1e9]),
  })),
  {
    ...atTheGate("a body that grazes or crosses a keep-out zone", "keep-out", (sound, { dice, trace }) => {
      const [from = sound.snapshot.motion.pose, to = from] = sound.proposal.legs[0]?.points ?? [];
      const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
      const near = stepFrom(middle, dice.around(0, Math.PI), dice.between(0, trace.bodyRadiusM + 0.04));
      return underPolicy(sound, { zones: [keepOutZone(boxAround(near, 0.05))] });
    }),
    needs: { straight: true },
  },
  atTheGate("an unavailable place", "available-place", ({ snapshot }, { dice, layout }) => ({
    snapshot: { ...snapshot, unavailable: [dice.pick(layout.errand.stops)] },
  })),
  atTheGate("no approval, or another proposal's", "approval-matches", ({ proposal }, rig) => ({
    approval: rig.dice.pick([
      {},
      { approval: approvalOf({ ...proposal, id: "other" }, "operator") },
      { approval: approvalOf({ ...proposal, maxSpeedMps: 0.1 }, "operator") },
    ]).approval,
  })),
  atTheGate("an approval used before", "approval-unused", ({ proposal, snapshot }) => ({
    snapshot: { ...snapshot, permitted: [proposal.id] },
  })),
  atTheGate("a late approval", "approval-fresh", ({ proposal }, { dice }) => ({
    proposal: { ...proposal, madeAtS: proposal.madeAtS - dice.between(121, 1000) },
  })),
  atTheGate("a waiver that the policy does not give", "waiver", (sound, { dice, layout }) => {
    const { policy } = amended(layout.site, {
      approval: dice.pick([{}, { waive: { max_length_m: 1 } }]),
    }).config;
    return { ...underPolicy(sound, policy), approval: approvalOf(sound.proposal, "policy") };
  }),
  atTheGate("a robot that was stopped since", "armed", ({ snapshot }, { dice }) =>
    withMotion(snapshot, dice.chance(0.5) ? { state: "disarmed", armId: null } : { armId: "later" }),
  ),
  atTheGate("a robot on another trip", "idle", ({ snapshot }) => withMotion(snapshot, { state: "moving" })),
  atTheGate(
    "a robot that has turned since",
    "same-pose",
    ({ snapshot }, { dice }) => {
      const { pose } = snapshot.motion;
      return withMotion(snapshot, { pose: { ...pose, heading: pose.heading + dice.between(0.5, 5.5) } });
    },
    "perception",
  ),
  atTheGate(
    "a stale report, or a pose in doubt",
    "same-pose",
    ({ snapshot }, { dice }) =>
      withMotion(
        snapshot,
        dice.chance(0.5) ? { atS: snapshot.nowS - dice.between(0.6, 5) } : { poseTrusted: false },
      ),
    "perception",
  ),
  atTheGate(
    "a required sensor that is absent or failed",
    "sensors",
    (sound, { dice }) => {
      const inputs = dice.chance(0.5) ? [] : [{ source: "bumper", problem: "it is silent" }];
      const { snapshot = sound.snapshot } = underPolicy(sound, { required_inputs: ["bumper"] });
      return withMotion(snapshot, { inputs });
    },
    "perception",
  ),
];

export const THROUGH_A_BARRED_ROOM: Scenario = atTheGate(
  "a route through a private or a closed room",
  "rooms",
  ({ proposal, snapshot }, { dice }) => {
    const { outline } = keepOutZone(boxAround(proposal.legs[0]?.points.at(-1) as Spot, 0.1));
    const isPrivate = dice.chance(0.5);
    const room = { id: "surgery", type: "Surgery", objects: [], aliases: [], outline, private: isPrivate };
    const map = { ...snapshot.map, rooms: [...snapshot.map.rooms, room] };
    return { snapshot: { ...snapshot, map, unavailable: isPrivate ? [] : [room.id] } };
  },
);
