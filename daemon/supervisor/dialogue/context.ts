// What the supervisor adds to a sentence before it is read. It is journalled with the instruction, so that a replay has it too.
import type { Question } from "../../core/decision/assessment.ts";
import { type Errand, ruleOf, type Utterance } from "../../core/errands/errand.ts";
import { goalsOf, type HandOver } from "../../core/errands/steps.ts";
import type { Trip } from "../../core/grounding/world.ts";
import { calledToBy } from "../errands/waits.ts";
import type { Services } from "../services.ts";

/** Undefined for one that goes to a pose, which no sentence can name. */
export function tripOf({ assessment, steps, terms }: Errand): Trip | undefined {
  const goals = goalsOf(steps);
  if (goals.some(({ pose }) => pose)) return undefined;
  const { carrying, visits, urgent } = assessment ?? {};
  return { plan: goals.map(({ id }) => id), constraints: terms.constraints, carrying, visits, urgent };
}

export function contextOf(
  requester: string,
  text: string,
  question: Question | undefined,
  { errands, situation, trustedClock }: Services,
): Pick<Utterance, "earlier" | "people" | "nowMs"> {
  const proposal = errands.of(requester, "proposed").findLast(({ stage }) => !stage.isUnasked);
  const said = [text, ...(question?.pending?.reading.stops.map(({ name }) => name) ?? [])]
    .join(" ")
    .toLowerCase();
  const people = situation
    .people()
    .flatMap(({ name, place }) => (place && said.includes(name.toLowerCase()) ? { name, place } : []));
  return {
    earlier: {
      proposed: proposal && tripOf(proposal),
      last: situation.lastTrips.get(requester),
      isUnderWay: errands.of(requester, "active", "queued").some((errand) => !ruleOf(errand)),
    },
    ...(people.length > 0 && { people }),
    nowMs: trustedClock.nowMs(),
  };
}

/** Undefined unless the policy asks for hand-overs. A load that is aboard came from where the robot was called to. */
export function handOverFor({ requester, utterance }: Errand, services: Services): HandOver | undefined {
  if (!services.situation.site.config.policy.carrying.hand_over) return undefined;
  return { senderId: calledToBy(requester, services) ?? utterance.here };
}
