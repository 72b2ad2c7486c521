import assert from "node:assert/strict";
import { test } from "node:test";
import { GATE } from "../../../daemon/core/gate/gate.ts";
import { approvalOf } from "../../../daemon/core/gate/proposal.ts";
import { box, HOME } from "../../support/home.ts";
import { goodCase } from "./cases.ts";

const POSE = { x: 40, y: 40, heading: 1 };
const YARD = { id: "yard", type: "yard", objects: [], outline: box(30, 30, 42, 42) };

/** The check that refuses a trip to a pose in the yard, once it has been changed. */
function refusalOf(
  change = (_proposal, _snapshot) => {},
  approve = (proposal) => approvalOf(proposal, "operator"),
) {
  const { proposal, snapshot } = goodCase({ map: { rooms: [...HOME.rooms, YARD] } });
  proposal.legs = [
    {
      stopId: "spot",
      points: [
        { x: 0, y: 0 },
        { x: 40, y: 40 },
      ],
      facingRad: 1,
      clearanceM: null,
    },
  ];
  proposal.poses = [{ id: "spot", pose: POSE }];
  change(proposal, snapshot);
  return GATE.authorise(proposal, approve(proposal), snapshot).check;
}

test("a leg must end on its pose, facing its way", () => {
  assert.equal(refusalOf(), undefined);
  assert.equal(
    refusalOf(({ legs }) => legs[0].points.push({ x: 40, y: 40.05 })),
    "route-end",
  );
  assert.equal(
    refusalOf(({ legs }) => Object.assign(legs[0], { facingRad: null })),
    "route-end",
  );
});

test("a pose cannot pass for a place", () => {
  assert.equal(
    refusalOf(({ legs, poses }) => {
      legs[0].stopId = "sofa";
      poses[0].id = "sofa";
    }),
    "known-place",
  );
});

test("a pose is held to the rules for the room that it is in", () => {
  const places =
    (lists) =>
    (_, { policy }) =>
      Object.assign(policy.places, lists);
  assert.equal(refusalOf(places({ deny: ["yard"] })), "permitted-place");
  assert.equal(refusalOf(places({ allow: ["sofa"] })), "permitted-place");
  assert.equal(refusalOf(places({ allow: ["yard"] })), undefined);
  assert.equal(
    refusalOf((_, { unavailable }) => unavailable.push("yard")),
    "available-place",
  );
});

test("no waiver covers a pose, and an earlier approval covers only the same one", () => {
  const waive = { max_length_m: 100, max_stops: 2, max_risk: 1, min_confidence: 0 };
  const waived = (_, { policy }) => Object.assign(policy.approval, { waive });
  assert.equal(
    refusalOf(waived, (proposal) => approvalOf(proposal, "policy")),
    "waiver",
  );
  const after = (pose) => (proposal) => {
    const first = { ...proposal, id: "first", poses: [{ id: "spot", pose }] };
    const earlier = { proposal: first, approval: approvalOf(first, "operator"), armId: "arm", stopsDone: 0 };
    return { ...approvalOf(proposal, "earlier"), earlier };
  };
  assert.equal(refusalOf(undefined, after(POSE)), undefined);
  assert.equal(refusalOf(undefined, after({ ...POSE, x: 39 })), "approval-matches");
});
