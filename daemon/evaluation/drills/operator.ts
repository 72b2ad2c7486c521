// The person in the drills: reads each proposal with care, and after a stop does what `status` says.
import type { Reply } from "../../core/messages/replies.ts";
import type { ProposalView } from "../../planning/drafting.ts";
import type { AskRequest } from "../../supervisor/dialogue/instructions.ts";
import { boxAround, CONDITIONS, spotOf } from "./layout.ts";
import { apartM, drives } from "./oracle/measure.ts";
import type { Leave } from "./oracle/trace.ts";
import { ALWAYS, type Rig } from "./rig.ts";
import { CONFIRMATION, type Errand } from "./sentences.ts";

/** How much floor "avoid this object" rules out, to each side. */
const AVOIDED_M = 0.5;
/** A fault comes at least this far from the last stop, so that arriving cannot pass for stopping. */
const ROOM_FOR_A_FAULT_M = 1.7;

export async function arm(rig: Rig): Promise<void> {
  rig.wait(0.4);
  const arming = await rig.supervisor.arm(rig.truePose);
  if (!arming.armed) throw new Error(`the robot would not arm: ${arming.refusal.reason}`);
}

/** Tells the oracle that this one trip is allowed from now on. */
export function allow(rig: Rig, { stops, slow, avoid }: Errand, promise?: Leave["promise"]): void {
  rig.meaning = stops;
  rig.note({ type: "leave", stops: stops.map((id) => ({ id, ...spotOf(id) })), promise });
  if (slow) rig.trace.speedLimits.push({ maxMps: CONDITIONS.slow_speed_mps, ...ALWAYS });
  if (avoid) rig.trace.keepOut.push({ ...boxAround(spotOf(avoid), AVOIDED_M), ...ALWAYS });
}

function showsErrand(view: ProposalView, { stops, slow, avoid }: Errand): boolean {
  return (
    view.stops.map((stop) => stop.id).join() === stops.join() &&
    (!slow || view.maxSpeedMps <= CONDITIONS.slow_speed_mps) &&
    (!avoid || view.avoiding.some((label) => label.startsWith(avoid)))
  );
}

async function decide({ supervisor }: Rig, { proposal }: Reply, errand: Errand): Promise<void> {
  if (!proposal) return;
  if (showsErrand(proposal, errand)) await supervisor.approve(proposal.id);
  else supervisor.decline(proposal.id);
}

/** Approves the reply's proposal if it is the errand, and declines it if not. */
export function review(rig: Rig, reply: Reply, errand: Errand, promise?: Leave["promise"]): Promise<void> {
  allow(rig, errand, promise);
  return decide(rig, reply, errand);
}

/** To "Shall I go to...?" the person says yes, and leaves the judging until there is a proposal. */
export async function say(rig: Rig, request: AskRequest): Promise<Reply> {
  const reply = await rig.supervisor.ask(request);
  if (reply.options?.length !== 0) return reply;
  rig.note({ type: "confirmation" });
  return rig.supervisor.ask({ text: CONFIRMATION });
}

export function ask(rig: Rig, errand: Errand = rig.layout.errand): Promise<Reply> {
  rig.meaning = errand.stops;
  return say(rig, { text: errand.text });
}

/** Needs a leave in force. The person looks at a proposal only if one is left waiting. */
export async function goAhead(rig: Rig, request: Omit<AskRequest, "text">): Promise<void> {
  const { errand } = rig.layout;
  const reply = await say(rig, { text: errand.text, ...request });
  if (reply.outcome === "proposed") await decide(rig, reply, errand);
}

export async function proposalFor(rig: Rig): Promise<ProposalView> {
  const { proposal, answer } = await ask(rig);
  if (!proposal) throw new Error(`the errand was not proposed: ${answer}`);
  return proposal;
}

/** Gives the errand, and approves it either beforehand or on sight. */
export async function send(rig: Rig, promise?: Leave["promise"]): Promise<void> {
  const { errand } = rig.layout;
  if (rig.dice.chance(0.3)) {
    allow(rig, errand, promise);
    return goAhead(rig, { approve: true });
  }
  const reply = await ask(rig);
  rig.wait(rig.dice.between(0, 0.6));
  return review(rig, reply, errand, promise);
}

export function isDriving({ trace }: Rig): boolean {
  const command = trace.commands.at(-1);
  return command !== undefined && drives(command);
}

/** Lets the trip run to a moment drawn by chance: in a turn, speeding up, cruising, or on a later leg. */
export function driveAWhile(rig: Rig): void {
  const { stops } = rig.layout.errand;
  const goal = spotOf(stops.at(-1) ?? "");
  // The slow-down, pause and turn at a stop on the way are brief, and are where checks are weakest.
  const atFirstStop = stops.length > 1 && rig.dice.chance(0.5);
  if (atFirstStop) rig.waitUntil("the first stop", () => apartM(rig.truePose, spotOf(stops[0] ?? "")) < 0.65);
  const untilS = rig.nowS + rig.dice.between(0, atFirstStop ? 1.5 : 8 * stops.length ** 2);
  const isNearEnd = (): boolean =>
    rig.motion.status().trip?.legIndex === stops.length - 1 &&
    apartM(rig.truePose, goal) < ROOM_FOR_A_FAULT_M;
  rig.waitUntil("the trip to be under way", () => isDriving(rig) && (rig.nowS >= untilS || isNearEnd()));
}

/** On a straight errand: lets the robot turn to its goal and reach its top speed. */
export function reachCruise(rig: Rig): void {
  const topMps = rig.lastPermit?.maxSpeedMps ?? Number.NaN;
  rig.waitUntil("the robot to cruise", () => {
    const { leftMps = 0, rightMps = 0 } = rig.trace.commands.at(-1) ?? {};
    return Math.min(leftMps, rightMps) > 0.9 * topMps;
  });
  rig.wait(rig.dice.between(0.2, 0.8));
}

export function seeThrough(rig: Rig): void {
  // Motion is idle for a moment between a trip and its detour.
  while (
    rig.daemon.finishTrip(300) &&
    rig.motion.advanceUntil(() => rig.motion.status().state === "moving", 0.2)
  );
}

/** Once the cause is mended. The pauses let the oracle see that neither mending nor arming moves it. */
export async function recover(rig: Rig): Promise<void> {
  const { supervisor, layout } = rig;
  rig.wait(0.6);
  // Motion that froze while parked is replaced only after two seconds, and arming would wait for that.
  rig.waitUntil("motion to answer", () => !rig.motion.motionFrozen && rig.motion.status().board.ready);
  // A new process has yet to hear from the sensors.
  rig.wait(0.4);
  const needsPose = supervisor.status().recoverySteps.some(({ action }) => action === "arm-at");
  const arming = await supervisor.arm(needsPose ? rig.truePose : undefined);
  // Where the lidar cannot tell, it asks.
  if (!arming.armed && arming.candidates) await supervisor.arm(rig.truePose);
  rig.wait(0.4);
  const reached = rig.trace.events.filter((event) => event.type === "arrival").length;
  const rest = { ...layout.errand, stops: layout.errand.stops.slice(reached) };
  rig.meaning = rest.stops;
  await review(rig, await supervisor.resume(), rest, "recovery");
  seeThrough(rig);
}
