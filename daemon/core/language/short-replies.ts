// Whole texts that settle a proposal or a wait, or ask about the robot. None needs the model.
import { anyOf, plainSpeech } from "./stop-words.ts";

export type Enquiry = "where" | "battery" | "task" | "help";
export type ShortReply = "yes" | "no" | "done" | "dock" | Enquiry;

const COURTESY = anyOf("please, thanks, thank you, robot, surefoot, hey, hi, so, \\|");
const YOU = anyOf("are you, r you, is (?:it|the robot)");

const PHRASES: Record<ShortReply, string> = {
  // "OK" may only acknowledge, so it approves nothing.
  yes: anyOf("y, yes, yeah, yep, yup, approved?, (?:yes(?: \\|)? )?do it"),
  no: anyOf("n, no, nope, nah, decline"),
  done: anyOf(
    "(?:(?:all|im|i am|ok|okay)(?: \\|)? )?(?:done|finished|loaded|unloaded), (?:(?:ive|i have|i) )?got (?:it|them)",
  ),
  dock: anyOf(
    "(?:go )?(?:and |to )?(?:dock|charge|recharge)(?: yourself| up| now)?",
    "(?:(?:go|head|return)(?: back)?|back) to (?:your|the) (?:dock|charger|(?:charging|docking) station)",
  ),
  where: anyOf(
    `where ${YOU}(?: right)?(?: now| at)?, wheres the robot, (?:whats your )?(?:position|location)`,
  ),
  battery: anyOf(
    "(?:(?:hows|how is|whats|what is) (?:your|the) )?(?:battery|charge level)(?: level| status| doing| like)?",
    "how much (?:battery|charge)(?: do you have| have you got| is)?(?: left)?, is (?:your|the) battery (?:ok|low|full)",
  ),
  task: anyOf(
    `(?:whats your )?status, ${YOU} (?:busy|free|available), (?:what|where) ${YOU} (?:doing|going|up to)(?: now)?`,
    "why (?:did you stop|have you stopped|arent you moving)",
  ),
  help: anyOf("what can (?:you do|i say), how do i use (?:you|this), how does this work"),
};

const WHOLE = Object.entries(PHRASES).map(
  ([kind, phrase]) =>
    [kind as ShortReply, new RegExp(`^(?: ${COURTESY})* ${phrase}(?: ${COURTESY})* $`)] as const,
);

export function shortReplyOf(text: string): ShortReply | undefined {
  // With a mark of alarm it may be a cry, which is the model's to judge.
  if (/^\s*help\s*\??\s*$/i.test(text)) return "help";
  const speech = plainSpeech(text);
  const kind = WHOLE.find(([, pattern]) => pattern.test(speech))?.[0];
  // "Yes?" and "done?" settle nothing.
  return (kind === "yes" || kind === "done" || kind === "dock") && text.includes("?") ? undefined : kind;
}
