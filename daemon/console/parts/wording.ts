import type { Action, Remedy } from "../../core/contract/remedy.ts";
import type { Notice, Status } from "../../core/messages/status.ts";
import { isOperator, status } from "../link/live.ts";

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function sentence(text: string): string {
  return capitalised(text.trim()).replace(/(?<=[^.!?])$/, ".");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function durationText(seconds: number): string {
  return seconds < 90 ? counted(Math.ceil(seconds), "second") : counted(Math.round(seconds / 60), "minute");
}

export function timeText(at: string | Date, timeStyle: "short" | "medium" = "short"): string {
  return new Date(at).toLocaleTimeString(undefined, { timeStyle });
}

export function dayText(at: string | Date): string {
  return new Date(at).toLocaleDateString(undefined, { dateStyle: "full" });
}

/** Where each action is done: by an operator, and by anyone else. */
const ACTION_WORDS: Record<Action, [operator: string, other: string]> = {
  arm: ["You can arm it on the Robot page.", "An operator can arm it."],
  "arm-at": ["You can place it and arm it on the Robot page.", "An operator can place it and arm it."],
  cancel: ["You can also cancel it.", "You can also cancel it, if it is yours."],
  continue: ["Press Carry on.", "Press Carry on."],
  resume: [
    "You can go on with the trip on the Robot page.",
    "You can go on with the trip on the Robot page.",
  ],
  confirm: ["You can confirm it in the queue.", "You can confirm it in the queue."],
  status: ["The Robot page and Settings show how things stand.", "The Robot page shows how things stand."],
  reload: [
    "Then reload the map and config, in Settings.",
    "An operator must then reload the map and config.",
  ],
  "open-place": ["When it is free again, tap it on the map to open it.", "An operator can open it again."],
  "save-map": ["You can do that on the Make a map page.", ""],
  "mark-dock": [
    "Put it on its charger, arm it, and mark the dock in Settings.",
    "An operator must mark its dock.",
  ],
  "mark-unplugged": ["Then say so in Settings.", "An operator must then say that it is unplugged."],
  "calibrate-lidar": ["A lidar that has been moved must be calibrated again, at the robot's computer.", ""],
};

/** Says so once a refusal's action has been done, by anyone. `then` is how things stood when it was given. */
export function mendedText({ action }: Remedy, then: Status, now: Status): string | undefined {
  const hasCeased = (holds: (at: Status) => boolean): boolean => holds(then) && !holds(now);
  if (isArming(action) && hasCeased(({ state }) => state === "disarmed")) return "The robot is armed now.";
  if (action === "mark-unplugged" && hasCeased(({ battery }) => battery?.state === "plugged-in"))
    return "The robot is unplugged now.";
  if (action === "reload" && hasCeased(({ mapUpdate }) => mapUpdate !== null)) return "The map is ready now.";
  if (action === "open-place" && then.unavailable.some((id) => !now.unavailable.includes(id)))
    return "A closed place has been opened since.";
  return undefined;
}

function isArming(action: Action | undefined): boolean {
  return action === "arm" || action === "arm-at";
}

/** It never shows `remedy`, which is worded for the terminal. */
function remedyText({ advice, action }: Pick<Remedy, "advice" | "action">): string {
  return [advice, action && ACTION_WORDS[action][isOperator.value ? 0 : 1]].filter(Boolean).join(" ");
}

/** For where arming and going on have buttons of their own. */
export function besideButtons({ advice, action }: Remedy): string {
  const hasButton = ["arm", "arm-at", "resume", "confirm"].includes(action ?? "");
  return remedyText({ advice, action: hasButton ? undefined : action });
}

export function noticeText({ plainText, action }: Notice): string {
  const isDone = isArming(action) && status.value?.state !== "disarmed";
  return remedyText({ advice: plainText, action: isDone ? undefined : action });
}
