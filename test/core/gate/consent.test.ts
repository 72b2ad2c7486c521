import assert from "node:assert/strict";
import { test } from "node:test";
import { GATE } from "../../../daemon/core/gate/gate.ts";
import { approvalOf, digestOf } from "../../../daemon/core/gate/proposal.ts";
import { keepOut } from "../../support/home.ts";
import { goodCase } from "./cases.ts";

const set = Object.assign;
const AROUND_START = { zones: [keepOut("start", -0.5, -0.5, 0.3, 0.5)] };
const WAIVE = { max_length_m: 10, max_stops: 2, max_risk: 0.02, min_confidence: 0.95 };

/** A new route to the second stop of an approved trip. */
function refusalOf({ change = (_earlier, _snapshot) => {}, by = "operator", first = {}, second = {} }) {
  const approved = goodCase(first).proposal;
  const { proposal, snapshot } = goodCase({ stops: ["sofa"], ...second });
  const earlier = { proposal: approved, approval: approvalOf(approved, by), armId: "arm", stopsDone: 1 };
  const approval = { ...approvalOf(proposal, "earlier"), earlier };
  change(approval, snapshot);
  return GATE.authorise(proposal, approval, snapshot).check;
}

for (const [name, check, options] of [
  ["the stops that are left", undefined, {}],
  ["a way out that was approved", undefined, { first: { map: AROUND_START }, second: { map: AROUND_START } }],
  [
    "a waived trip",
    undefined,
    { by: "policy", change: (_, { policy }) => set(policy.approval, { waive: WAIVE }) },
  ],
  ["a waiver that the policy lacks", "waiver", { by: "policy" }],
  [
    "no earlier approval",
    "approval-matches",
    { change: (approval) => set(approval, { earlier: undefined }) },
  ],
  ["a chain of earlier approvals", "approval-matches", { by: "earlier" }],
  [
    "a changed proposal",
    "approval-matches",
    { change: ({ earlier }) => set(earlier.proposal, { risk: 0.5 }) },
  ],
  ["another arming", "approval-matches", { change: ({ earlier }) => set(earlier, { armId: "old" }) }],
  ["another stop", "approval-matches", { second: { stops: ["desk"] } }],
  ["a trip that is over", "approval-matches", { change: ({ earlier }) => set(earlier, { stopsDone: 2 }) }],
  ["a place no longer avoided", "approval-matches", { first: { avoid: ["tv"] } }],
  [
    "a new way out of a zone",
    "approval-matches",
    { first: { pose: { x: 2, y: 2, heading: 0 } }, second: { map: AROUND_START } },
  ],
]) {
  test(`an earlier approval with ${name} is ${check ? `refused by ${check}` : "enough"}`, () => {
    assert.equal(refusalOf(options), check);
  });
}

test("the trip home needs no person, but only to the policy's home, and not out of a zone", () => {
  const config = { policy: { home: { place: "sofa" } } };
  const refusal = (options) => {
    const { proposal, snapshot } = goodCase(options);
    return GATE.authorise(proposal, approvalOf(proposal, "home"), snapshot).check;
  };
  assert.equal(refusal({ config, stops: ["sofa"] }), undefined);
  assert.equal(refusal({ stops: ["sofa"] }), "waiver");
  assert.equal(refusal({ config, stops: ["desk"] }), "waiver");
  assert.equal(refusal({ config, stops: ["sofa", "sofa"] }), "waiver");
  assert.equal(refusal({ config, stops: ["sofa"], map: AROUND_START }), "waiver");
});

test("a digest is the 64-bit FNV-1a that stored approvals hold", () => {
  const fnv = (text: string) =>
    [...text]
      .reduce(
        (hash, character) => BigInt.asUintN(64, (hash ^ BigInt(character.charCodeAt(0))) * 0x100000001b3n),
        0xcbf29ce484222325n,
      )
      .toString(16);
  for (let length = 0; length < 300; length++) {
    const proposal = { id: "Büro 🚪 病".repeat(length), legs: [{ x: length / 7 }] };
    assert.equal(digestOf(proposal), fnv(JSON.stringify(proposal)));
  }
});

test("a schedule, or a load to take back, covers only the stops and terms on record", () => {
  const refusal = (rule, change = {}, options = {}, spoil = {}) => {
    const config = { policy: { carrying: { hand_over: true } } };
    const { proposal, snapshot } = goodCase({ config, stops: ["sofa"], ...options });
    const standing = change && {
      rule,
      stops: ["sofa", "desk"],
      constraints: proposal.constraints,
      ...change,
    };
    set(proposal, spoil);
    return GATE.authorise(proposal, approvalOf(proposal, rule), { ...snapshot, standing }).check;
  };
  for (const rule of ["schedule", "return"]) {
    assert.equal(refusal(rule), undefined);
    for (const change of [
      null,
      { rule: "home" },
      { stops: ["desk", "sofa"] },
      { constraints: { slow: true } },
    ])
      assert.equal(refusal(rule, change), "waiver");
    assert.equal(
      refusal(rule, {}, {}, { poses: [{ id: "sofa", pose: { x: 1, y: 1, heading: 0 } }] }),
      "waiver",
    );
    assert.equal(refusal(rule, {}, { map: AROUND_START }), "waiver");
  }
  assert.equal(refusal("return", {}, { config: {} }), "waiver");
});
