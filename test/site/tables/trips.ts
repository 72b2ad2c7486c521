import { parseConfig } from "../../../daemon/config/config.ts";
import { GATE } from "../../../daemon/core/gate/gate.ts";
import { approvalOf } from "../../../daemon/core/gate/proposal.ts";
import type { Point } from "../../../daemon/core/geometry/geometry.ts";
import { draft, viewOf } from "../../../daemon/planning/drafting.ts";
import type { LoadedMap } from "../../../daemon/site/map-file.ts";
import { type Site, siteOf } from "../../../daemon/site/site.ts";
import { CONFIG } from "../../support/home.ts";

export const RADIUS_M: number = CONFIG.robot.radius_m;

export function siteOn(map: LoadedMap, config = {}): Site {
  return siteOf(parseConfig({ ...CONFIG, ...config }), map);
}

/** Drafts a trip for an armed robot at `from`, and hands it to the gate. */
export function tripOn(site: Site, from: Point, stops: string[], { avoid = [], obstacles = [] } = {}) {
  const motion = {
    atS: 0,
    state: "idle",
    armId: "arm",
    pose: { ...from, heading: 0 },
    poseTrusted: true,
    travelSinceFixM: 0,
    topSpeedMps: 0.3,
    board: { ready: true, detail: "ready" },
    inputs: [],
  };
  const moment = { nowS: 0, dateMs: 0, motion, modelId: "model", unavailable: [], permitted: [] };
  const intent = {
    stops,
    constraints: { slow: false, avoid },
    risk: 0,
    confidence: 1,
    choices: [],
    unchecked: [],
  };
  const proposal = draft("trip", intent, site, moment, { obstacles });
  if ("reason" in proposal) return { refusal: proposal.reason };
  const snapshot = { ...site.domain, ...moment };
  const verdict = GATE.authorise(proposal, approvalOf(proposal, "operator"), snapshot);
  const { route, unchecked } = viewOf(proposal, site, moment);
  return { refusal: verdict.reason, proposal, snapshot, permit: verdict.permit, route, caveats: unchecked };
}
