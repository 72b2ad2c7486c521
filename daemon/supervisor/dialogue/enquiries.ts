// Answers to questions about the robot. They say no more than the status would.

import type { Assessment } from "../../core/decision/assessment.ts";
import { stepsLeft } from "../../core/errands/errand.ts";
import { stopIdsOf } from "../../core/errands/steps.ts";
import { distanceM } from "../../core/geometry/geometry.ts";
import { evidenceSchema } from "../../core/language/evidence.ts";
import type { Enquiry } from "../../core/language/short-replies.ts";
import { entriesOf } from "../../core/language/taggings.ts";
import type { Reply } from "../../core/messages/replies.ts";
import { roomAt } from "../../core/world/places.ts";
import type { Services } from "../services.ts";

const NEAR_M = 1.5;

function where({ situation }: Services): string {
  const { pose, poseTrusted } = situation.motion.status();
  if (!poseTrusted) return "I do not know where I am.";
  const { document, places } = situation.site.map;
  const room = roomAt(document.rooms, pose);
  // A nearer one may be beyond a wall.
  const [near] = document.objects
    .filter(({ id, position }) => distanceM(position, pose) <= NEAR_M && places.get(id)?.roomId === room?.id)
    .sort((a, b) => distanceM(a.position, pose) - distanceM(b.position, pose));
  if (near) return `I am near ${situation.labels([near.id])}.`;
  return room
    ? `I am in ${situation.labels([room.id])}.`
    : `I am at ${pose.x.toFixed(1)}, ${pose.y.toFixed(1)} on the map.`;
}

function charge({ battery }: Services): string {
  const { share = null, volts = null, state } = battery.view() ?? {};
  const level = share === null ? volts?.toFixed(1).concat(" V") : `${Math.round(100 * share)}%`;
  const remark = state === "low" ? " That is low." : state === "plugged-in" ? " I am charging." : "";
  return (level ? `My battery is at ${level}.` : "I cannot measure my battery.") + remark;
}

function task({ situation, errands }: Services): string {
  const { state, stop, trip } = situation.motion.status();
  const [active] = errands.in("active");
  const count = errands.in("queued").length;
  const queue =
    count === 0 ? "" : ` ${count === 1 ? "One more trip is" : `${count} more trips are`} waiting.`;
  if (situation.isRecovering) return "A fault has stopped me. I will go on by myself if I can.";
  if (state === "disarmed")
    return `I am not armed${stop ? `. I stopped: ${stop.detail.replace(/\.$/, "")}` : ""}.`;
  if (situation.isPaused) return `I was paused by ${situation.pausedBy}. Say "carry on".${queue}`;
  if (!active) return queue.trim() || "I am free.";
  const [step] = stepsLeft(active);
  if (step?.do === "wait") {
    const what = step.purpose === "time" ? "" : step.purpose === "call" ? " for an errand" : ' for "Done"';
    return `I am waiting at ${situation.labels([step.stopId])}${what}.${queue}`;
  }
  if (step?.do === "dock") return `I am driving onto my charger.${queue}`;
  const blocked = trip?.holding ? " Something is in my way." : "";
  return `I am going to ${situation.labels(stopIdsOf(stepsLeft(active)))}.${blocked}${queue}`;
}

function help({ situation }: Services): string {
  const carrying = situation.site.config.robot.tray ? ', or "take this to" a place' : "";
  return `Say "go to" and a place on the map${carrying}. "Wait" pauses me, "carry on" lets me go on, and "stop" stops me.`;
}

const ANSWERS: Record<Enquiry, (services: Services) => string> = { where, battery: charge, task, help };

export function answerTo(enquiry: Enquiry, services: Services): Reply {
  return { id: null, outcome: "answered", decision: "reject", plan: [], answer: ANSWERS[enquiry](services) };
}

/** For a question in words that only the model knows. */
export function answerToReading({ decision, evidence }: Assessment, services: Services): Reply | undefined {
  const acts = decision === "reject" ? evidenceSchema.safeParse(evidence).data?.tags?.acts : undefined;
  const enquiry = (Object.keys(ANSWERS) as Enquiry[]).find((one) => one === entriesOf(acts ?? {})[0]?.value);
  return enquiry && answerTo(enquiry, services);
}
