// What people are told of the waits in an errand.
import type { Step, Wait } from "../../core/errands/steps.ts";
import { durationText } from "../../core/language/durations.ts";
import type { Situation } from "../situation.ts";

/** What a person agrees to, beyond the route. */
export function stepRemarks(steps: Step[], situation: Situation): string[] {
  return steps.flatMap((step) => {
    if (step.do !== "wait") return [];
    const { purpose, forS, message, isNeeded, backToId } = step;
    const place = situation.labels([step.stopId]);
    const otherwise = backToId ? `it goes back to ${situation.labels([backToId])}` : "it does not go on";
    return [
      message && `At ${place} it says "${message}".`,
      forS && `It waits ${purpose === "time" ? "" : "up to "}${durationText(forS)} at ${place}.`,
      purpose === "call" && "It waits there for your next errand, which then goes first.",
      isNeeded &&
        `If ${backToId ? "it cannot get through, or " : ""}nobody ${purpose}s it at ${place}, ${otherwise}.`,
    ].filter((remark) => typeof remark === "string");
  });
}

export function arrivalText({ purpose, stopId }: Wait, waitS: number, situation: Situation): string {
  const arrived = `Arrived at ${situation.labels([stopId])}, and waiting`;
  if (purpose === "time") return `${arrived} ${durationText(waitS)}.`;
  if (purpose === "call") return `${arrived} up to ${waitS} s for your errand. Load it, and say where to go.`;
  return `${arrived} up to ${waitS} s for "Done".`;
}

/** For the people at the stop, if there is anything for them to do. */
export function recipientText(
  { purpose, stopId, message }: Wait,
  from: string,
  situation: Situation,
): string | undefined {
  const place = situation.labels([stopId]);
  const says = message ? ` It says: "${message}".` : "";
  if (purpose === "message")
    return `A message from ${from} is at ${place}: "${message}". Press Done when you have it.`;
  if (purpose === "unload") return `A delivery from ${from} is at ${place}.${says} Take it, and press Done.`;
  if (purpose === "load")
    return `The robot is at ${place}, to fetch something for ${from}.${says} Load it, and press Done.`;
  return undefined;
}
