import { z } from "zod";

const timeSchema = z.string().regex(/^([01]?\d|2[0-3]):[0-5]\d$/, "expected a time of day, such as 22:00");

export function minuteOfDay(time: string): number {
  const [hours, minutes] = time.split(":").map(Number) as [number, number];
  return hours * 60 + minutes;
}

export const speechConfigSchema = z.strictObject({
  command: z
    .array(
      z.string().min(1),
      "expected a list of the program and its arguments, such as [espeak-ng, --stdin]",
    )
    .min(1)
    .default(["espeak-ng", "--stdin"])
    .describe("The program and its arguments. It gets the text on standard input, and no shell is used."),
  quiet_hours: z
    .strictObject({
      from: timeSchema.describe("When they begin, such as 22:00."),
      to: timeSchema.describe("When they end."),
    })
    .refine(({ from, to }) => minuteOfDay(from) !== minuteOfDay(to), {
      path: ["to"],
      message: "must differ from `from`",
    })
    .optional()
    .describe("When it says nothing, in the robot's local time."),
  say_names: z.boolean().default(true).describe("Whether it may say names and messages aloud."),
});

export type SpeechConfig = z.infer<typeof speechConfigSchema>;
