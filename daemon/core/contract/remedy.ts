import { z } from "zod";

/** Each action as the terminal words it. The console has a button or plain words for each. */
const COMMANDS = {
  arm: "arm",
  "arm-at": "arm --at X,Y,HEADING",
  cancel: "cancel",
  continue: "continue",
  resume: "resume",
  confirm: "confirm",
  status: "status",
  reload: "reload",
  "open-place": "place ID available",
  "save-map": "map save",
  "mark-dock": "dock mark",
  "mark-unplugged": "charger unplugged",
  "calibrate-lidar": "calibrate-wheels --only lidar",
} as const;

export type Action = keyof typeof COMMANDS;

export const actionSchema = z.enum(Object.keys(COMMANDS) as Action[]);

/** What to do about a refusal or a stop. */
export const remedySchema = z.object({
  remedy: z.string().describe("All that there is to do, worded for the terminal."),
  action: actionSchema.optional().describe("The part of it that is done through Surefoot, if any."),
  advice: z
    .string()
    .optional()
    .describe("The rest, in words that name no command. It may be empty, and old entries lack it."),
});

export type Remedy = z.infer<typeof remedySchema>;

export function commandOf(action: Action, operand?: string): string {
  return `\`${["surefoot", COMMANDS[action], operand].filter(Boolean).join(" ")}\``;
}

/** `wording` is given the action's command, and makes the terminal's text. */
export function remedyWith(action: Action, advice: string, wording: (command: string) => string): Remedy {
  return { remedy: wording(commandOf(action)), action, advice };
}

/** A first step, with no full stop, and then an action. */
export function firstThen(step: string, action: Action): Remedy {
  return remedyWith(action, `${step}.`, (command) => `${step}, then run ${command}.`);
}

/** Just these fields. A remedy with no action names no command, so it is its own advice. */
export function remedyOf({ remedy, action, advice = remedy }: Remedy): Remedy {
  return action ? { remedy, action, advice } : { remedy, advice };
}
