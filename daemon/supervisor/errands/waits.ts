import type { Caller } from "../../core/contract/caller.ts";
import { type Errand, type ErrandIn, PRECEDENCE, ruleOf, stepsLeft } from "../../core/errands/errand.ts";
import { stopIdsOf, type Wait } from "../../core/errands/steps.ts";
import { sentence } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import type { Situation } from "../situation.ts";
import { arrivalText, recipientText } from "./wait-texts.ts";

export type Waiting = Wait & { leftS: number };

/** How a wait ends its errand. */
export interface LastWait {
  outcome: "completed" | "gave-up";
  reason?: string | undefined;
  wasUnanswered?: true;
}

function lengthS({ forS }: Wait, { site }: Situation): number {
  return forS ?? site.config.policy.carrying.wait_s;
}

/** Its `leftS` is under zero once the time has run out. */
export function waitingOf(errand: Errand, situation: Situation): Waiting | undefined {
  const { stage } = errand;
  const [step] = stepsLeft(errand);
  if (step?.do !== "wait" || stage.is !== "active" || stage.waitingSinceS === undefined) return undefined;
  return { ...step, leftS: stage.waitingSinceS + lengthS(step, situation) - situation.nowS() };
}

/** The stop at which the robot waits for this person's errand, if it does. */
export function calledToBy(requester: string, { errands, situation }: Services): string | undefined {
  const [active] = errands.of(requester, "active");
  const waiting = active && waitingOf(active, situation);
  return waiting?.purpose === "call" ? waiting.stopId : undefined;
}

/** Whether the person's place is in the room of that stop. */
export function isAt({ role, place }: Caller, stopId: string, { site }: Situation): boolean {
  const [here, there] = [place, stopId].map((id) => site.map.places.get(id ?? "")?.roomId ?? id);
  return role !== "agent" && here === there;
}

export function recipientsOf({ requester }: Errand, { stopId }: Wait, situation: Situation): string[] {
  return situation
    .people()
    .filter((person) => person.name !== requester && isAt(person, stopId, situation))
    .map(({ name }) => name);
}

export function beginWait(errand: Errand, wait: Wait, { situation, recorder, announcer }: Services): void {
  const { id, requester } = errand;
  recorder.note(id, { type: "waiting", stopId: wait.stopId, purpose: wait.purpose });
  announcer.tell(errand, "waiting", arrivalText(wait, lengthS(wait, situation), situation));
  const text = recipientText(wait, requester, situation);
  for (const name of text ? recipientsOf(errand, wait, situation) : [])
    announcer.tell({ id, requester: name }, "delivery", text as string);
}

/** Whether a wait is over with no word from anyone. A call ends with its caller's errand, and lasts while they give it. */
export function hasRunOut(
  { requester }: Errand,
  { purpose, leftS }: Waiting,
  { errands, situation }: Services,
): boolean {
  if (purpose !== "call") return leftS <= 0;
  if (errands.of(requester, "queued").some(({ precedence }) => precedence === PRECEDENCE.handedOver))
    return true;
  const isDeciding = errands.of(requester, "reading", "asking", "proposed").length > 0;
  return leftS + (isDeciding ? situation.site.config.policy.approval.expires_s : 0) <= 0;
}

/** An errand that the caller gave before the robot came goes first too, but only if they have said that it is loaded. */
function endCall(
  { requester }: Errand,
  by: string | undefined,
  { errands, recorder, announcer }: Services,
): void {
  const queued = errands.of(requester, "queued").filter((errand) => !ruleOf(errand));
  const [next] = queued;
  if (!next || queued.some(({ precedence }) => precedence === PRECEDENCE.handedOver)) return;
  if (by) recorder.note(next.id, { type: "promoted", precedence: PRECEDENCE.handedOver });
  else if (next.steps.find((step) => step.do === "wait")?.purpose === "unload")
    announcer.withdraw(next, 'nobody loaded it and said "Done"');
}

/** `by` said "Done". Gives the errand's end, unless it goes on. */
export function endWait(
  errand: ErrandIn<"active">,
  wait: Wait,
  by: string | undefined,
  services: Services,
): LastWait | undefined {
  const { recorder, announcer, situation } = services;
  const { stopId, purpose, isNeeded, backToId } = wait;
  const place = situation.labels([stopId]);
  recorder.note(errand.id, { type: "wait-ended", stopId, by });
  if (purpose === "call") endCall(errand, by, services);
  if (!by && isNeeded) {
    const aboard = purpose === "unload" && !backToId ? ", so the load is still on its tray" : "";
    return { outcome: "gave-up", reason: `nobody ${purpose}ed it at ${place}${aboard}`, wasUnanswered: true };
  }
  const reason =
    by || purpose === "time" || purpose === "call" ? undefined : `nobody said "Done" at ${place}`;
  const left = stepsLeft(errand).slice(1);
  if (left.length === 0) return { outcome: "completed", reason };
  if (reason)
    announcer.tell(
      errand,
      "started",
      sentence({ reason, remedy: `Going on to ${situation.labels(stopIdsOf(left))}.` }),
    );
  return undefined;
}

/** Where the load goes, if an errand is given up with one on the tray. */
export function senderOfLoad(
  errand: ErrandIn<"active">,
  wasUnanswered: boolean | undefined,
): string | undefined {
  const { steps, stage } = errand;
  const wait = steps.slice(stage.step - Number(wasUnanswered ?? false)).find((step) => step.do === "wait");
  return stage.hasSetOff ? wait?.backToId : undefined;
}
