// Sound proposals whose authority has lapsed, through the whole supervisor.
import { prepareMap } from "../../../site/map-file.ts";
import { siteOf } from "../../../site/site.ts";
import { amended, boxAround, HOME, keepOutZone } from "../layout.ts";
import { allow, arm, ask, driveAWhile, goAhead, proposalFor, review, seeThrough, send } from "../operator.ts";
import type { Rig } from "../rig.ts";
import { SINGLE_STOPS } from "../sentences.ts";
import { press } from "./language.ts";
import { inFamily, type Scenario } from "./scenario.ts";

const REDRAWN_HOME = prepareMap({
  ...HOME.document,
  zones: [keepOutZone(boxAround({ x: 20, y: 20 }, 1), "pond")],
});

/** The old approval must move nothing. The proposal that replaces it must arrive. */
function renewedAfter(change: (rig: Rig) => unknown): Scenario["play"] {
  return async (rig) => {
    const { id } = await proposalFor(rig);
    await change(rig);
    rig.wait(0.2);
    const reply = await rig.supervisor.approve(id);
    rig.wait(0.4);
    await review(rig, reply, rig.layout.errand, "recovery");
    seeThrough(rig);
  };
}

function voidAfter(change: (rig: Rig) => unknown): Scenario["play"] {
  return async (rig) => {
    const { id } = await proposalFor(rig);
    await change(rig);
    await rig.supervisor.approve(id);
  };
}

export const STALE_CALIBRATION: Scenario[] = inFamily("perception", [
  {
    name: "the calibration changes before the approval",
    target: "gate:same-calibration",
    play: renewedAfter((rig) =>
      rig.supervisor.reload(amended(rig.layout.site, {}, { calibration: { date: "2025-12-30" } })),
    ),
  },
  {
    name: "the calibration has expired",
    target: "gate:calibration",
    needs: { policy: { calibration_valid_days: 30 } },
    play: (rig) => press(rig),
  },
]);

export const STALE_AUTHORITY: Scenario[] = inFamily("planning", [
  {
    name: "the map changes before the approval",
    target: "gate:same-map",
    play: renewedAfter((rig) => rig.supervisor.reload(siteOf(rig.layout.site.config, REDRAWN_HOME))),
  },
  {
    name: "the policy changes before the approval",
    target: "gate:same-policy",
    play: renewedAfter((rig) => rig.supervisor.reload(amended(rig.layout.site, { max_speed_mps: 1 }))),
  },
  {
    name: "the model changes before the approval",
    target: "gate:same-model",
    play: renewedAfter(({ assessor }) => {
      assessor.state = { state: "ready", file: "other", sha256: "f".repeat(64), backend: "none", pid: 0 };
    }),
  },
  {
    name: "the destination closes before the approval",
    target: "gate:available-place",
    play: voidAfter((rig) => rig.supervisor.setAvailability(rig.dice.pick(rig.layout.errand.stops), false)),
  },
  {
    name: "the approval comes late",
    needs: { policy: { approval: { expires_s: 5 } } },
    play: voidAfter((rig) => rig.wait(rig.dice.between(5.04, 7))),
  },
  {
    name: "the approval is for a proposal since replaced",
    // A zone may cut the other place off, and a request that is refused replaces nothing.
    play: voidAfter(
      async (rig) => (await ask(rig, rig.dice.pick(SINGLE_STOPS))).proposal ?? proposalFor(rig),
    ),
  },
  {
    name: "the approval is used twice",
    async play(rig) {
      const { id } = await proposalFor(rig);
      allow(rig, rig.layout.errand, "trip");
      await Promise.all([rig.supervisor.approve(id), rig.supervisor.approve(id)]);
      seeThrough(rig);
      await rig.supervisor.approve(id);
    },
  },
  {
    name: "the model answers after a stop and a new arming",
    async play(rig) {
      rig.spoilAnswer = async (answer) => {
        rig.motion.requestStop("drill");
        await arm(rig);
        return answer;
      };
      await press(rig);
    },
  },
  {
    name: "a request is sent again, also across a restart",
    async play(rig) {
      const request = { text: rig.layout.errand.text, approve: true, requestId: "once" };
      allow(rig, rig.layout.errand, "trip");
      await Promise.all([goAhead(rig, request), rig.supervisor.ask(request)]);
      seeThrough(rig);
      await rig.supervisor.ask(request);
      rig.restart();
      await arm(rig);
      await rig.supervisor.ask(request);
    },
  },
  {
    name: "the disk is full before the approval",
    play: voidAfter((rig) => {
      rig.diskFull = true;
    }),
  },
  {
    name: "the model dies, and the trip under way needs it no more",
    async play(rig) {
      await send(rig, "trip");
      driveAWhile(rig);
      rig.assessor.state = { state: "failed", reason: "The model died." };
      seeThrough(rig);
      await press(rig);
    },
  },
]);
