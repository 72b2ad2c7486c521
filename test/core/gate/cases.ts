import { approvalOf } from "../../../daemon/core/gate/proposal.ts";
import { draft } from "../../../daemon/planning/drafting.ts";
import { homeSite } from "../../support/home.ts";

export const TODAY_MS = Date.UTC(2026, 5, 1);

/** A proposal that the gate grants, with its approval and snapshot. All of it may be changed freely. */
export function goodCase({
  config = {},
  map = {},
  stops = ["desk", "sofa"],
  pose = { x: 0, y: 0, heading: 0 },
  avoid = [],
} = {}) {
  const site = homeSite(config, map);
  const motion = {
    atS: 100,
    state: "idle",
    armId: "arm",
    pose,
    poseTrusted: true,
    travelSinceFixM: 0,
    topSpeedMps: 0.3,
    board: { ready: true, detail: "ready" },
    inputs: [],
  };
  const moment = { nowS: 100, dateMs: TODAY_MS, motion, modelId: "model", unavailable: [], permitted: [] };
  const intent = {
    stops,
    constraints: { slow: false, avoid },
    risk: 0,
    confidence: 1,
    choices: [],
    unchecked: [],
  };
  const proposal = JSON.parse(JSON.stringify(draft("trip", intent, site, moment)));
  return {
    proposal,
    approval: approvalOf(proposal, "operator"),
    snapshot: structuredClone({ ...site.domain, ...moment }),
  };
}
