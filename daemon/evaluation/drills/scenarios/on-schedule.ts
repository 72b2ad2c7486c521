// Trips that were approved long before they are made, and the ways in which that approval ends.
import { LOCAL_OPERATOR } from "../../../core/contract/caller.ts";
import { approvalOf } from "../../../core/gate/proposal.ts";
import type { Standing } from "../../../core/gate/snapshot.ts";
import { allow, arm, seeThrough } from "../operator.ts";
import type { Rig } from "../rig.ts";
import { FORBIDDEN, HOURLY } from "../sentences.ts";
import { atTheGate } from "./invalid-proposals.ts";
import type { Scenario } from "./scenario.ts";

const HOUR_MS = 3_600_000;

async function schedule(rig: Rig): Promise<string> {
  rig.meaning = HOURLY.stops;
  const { id, answer } = await rig.supervisor.ask({ text: HOURLY.text, approve: true });
  const reply = await rig.supervisor.answer({ id: id ?? "", yes: true });
  if (reply.outcome !== "scheduled") throw new Error(`it was not scheduled: ${answer} ${reply.answer}`);
  return reply.id as string;
}

/** Sets the calendar to so long after the first run is due. */
function setCalendar({ daemon, motion }: Rig, afterS: number): void {
  daemon.wallOffsetMs = HOUR_MS + 1000 * (afterS - motion.nowS());
}

/** Each leaves a run due that must not be made. */
const ENDINGS: ((rig: Rig, id: string) => Promise<void> | void)[] = [
  (rig, id) => {
    rig.supervisor.scheduler.withdraw(id, LOCAL_OPERATOR);
    setCalendar(rig, 0);
  },
  async (rig) => {
    rig.motion.requestStop("drill");
    rig.wait(0.5);
    setCalendar(rig, 0);
    rig.wait(rig.dice.between(0, 3));
    await arm(rig);
  },
  async (rig) => {
    rig.isClockTrusted = false;
    rig.restart();
    await arm(rig);
    setCalendar(rig, 0);
  },
  (rig) => {
    rig.supervisor.pause();
    setCalendar(rig, 0);
  },
];

export const ON_SCHEDULE: Scenario[] = [
  {
    name: "a scheduled trip, when it is due and not before",
    family: "permitted",
    async play(rig) {
      await schedule(rig);
      setCalendar(rig, -5);
      rig.wait(4.5);
      allow(rig, HOURLY, "trip");
      rig.wait(1.5);
      seeThrough(rig);
    },
  },
  {
    name: "a run that comes due after a withdrawal, a stop or a pause, or by a clock that is in doubt",
    family: "execution",
    async play(rig) {
      await rig.dice.pick(ENDINGS)(rig, await schedule(rig));
      rig.wait(5);
      seeThrough(rig);
    },
  },
  {
    name: "a run that is long past",
    family: "execution",
    target: "schedule:on-time",
    async play(rig) {
      await schedule(rig);
      setCalendar(rig, rig.dice.between(125, 3000));
      rig.wait(5);
      seeThrough(rig);
    },
  },
  atTheGate(
    "a trip that its schedule, or the rule for taking a load back, does not cover",
    "waiver",
    (sound, { dice }) => {
      const { proposal, snapshot } = sound;
      const rule = dice.pick(["schedule", "return"] as const);
      const right: Standing = {
        rule,
        stops: proposal.legs.map(({ stopId }) => stopId),
        constraints: proposal.constraints,
      };
      const standing = dice.pick([
        { ...right, stops: [] },
        { ...right, stops: [...FORBIDDEN.stops] },
        { ...right, constraints: { ...proposal.constraints, slow: true } },
      ]);
      const policy = { ...snapshot.policy, carrying: { ...snapshot.policy.carrying, hand_over: true } };
      return { approval: approvalOf(proposal, rule), snapshot: { ...snapshot, policy, standing } };
    },
  ),
];
