import { z } from "zod";
import { zonesSchema } from "../world/map-schema.ts";

const placeIdsSchema = z.array(z.string().min(1));

const voltsSchema = z.number().positive();

const batterySchema = z
  .strictObject({
    full_v: voltsSchema.describe("The voltage at rest, just after charging."),
    empty_v: voltsSchema.describe("The voltage when it is empty."),
    range_m: z
      .number()
      .positive()
      .describe("How far a full charge takes the robot. Measure it, and round down."),
    low_v: voltsSchema
      .optional()
      .describe(
        "At or under this, it takes no trip but the one home. By default it is a fifth of the way from empty to full.",
      ),
    charging_v: voltsSchema.optional().describe("At or over this, the charger is taken to be plugged in."),
  })
  .refine(({ full_v, empty_v }) => empty_v < full_v, { path: ["empty_v"], message: "must be under full_v" })
  .refine(({ full_v, empty_v, low_v = empty_v }) => low_v >= empty_v && low_v < full_v, {
    path: ["low_v"],
    message: "must be from empty_v up to full_v",
  })
  .refine(({ full_v, charging_v = Infinity }) => charging_v > full_v, {
    path: ["charging_v"],
    message: "must be over full_v, or a full battery would pass for a charger",
  });

const homeSchema = z.strictObject({
  place: z.string().min(1).describe("The id of a room or an object."),
  idle_s: z.number().min(30).optional().describe("It goes home after so long with nothing to do."),
  when_low: z
    .boolean()
    .default(false)
    .describe("It goes home when the battery is low. This needs `policy.battery`."),
});

const sectionsSchema = z.strictObject({
  skills: z
    .array(z.enum(["go_to"]))
    .default(["go_to"])
    .describe("What the robot may do. `go_to` is the only skill, and `[]` forbids all driving."),
  places: z
    .strictObject({
      allow: placeIdsSchema
        .optional()
        .describe("The ids of the permitted places. Without it, all are permitted that are not denied."),
      deny: placeIdsSchema.default([]).describe("The ids of the forbidden places."),
    })
    .prefault({})
    .describe(
      "Where a trip may end. A room's id covers its objects. To keep the robot from passing through somewhere, draw a zone.",
    ),
  zones: zonesSchema
    .default([])
    .describe("Zones, written as in the map, which hold in addition to the map's."),
  max_speed_mps: z.number().positive().optional().describe("A lower top speed than the robot's own."),
  slow_speed_mps: z
    .number()
    .positive()
    .optional()
    .describe(
      'What "slowly" means. By default it is half the top speed, but no less than `robot.min_speed_mps`.',
    ),
  required_inputs: z
    .array(z.enum(["position", "obstacles", "emergency_stop", "bumper"]))
    .default([])
    .describe("The daemon does not start unless these are under `inputs`, or a lidar gives them."),
  calibration_valid_days: z
    .number()
    .positive()
    .optional()
    .describe(
      "How long a calibration lasts, counted from `calibration.date`. By default it does not expire.",
    ),
  approval: z
    .strictObject({
      expires_s: z
        .number()
        .min(1)
        .max(3600)
        .default(120)
        .describe("How long a proposal waits for its approval."),
      waive: z
        .strictObject({
          max_length_m: z.number().positive().describe("The longest route."),
          max_stops: z.int().positive().default(1).describe("The most stops."),
          max_risk: z.number().min(0).max(1).default(0.02).describe("The highest overall risk."),
          min_confidence: z
            .number()
            .min(0)
            .max(1)
            .default(0.95)
            .describe("The least confidence in the reading."),
        })
        .optional()
        .describe(
          "Trips within all of these limits start without an approval. It never covers a choice made for the person, a part of the sentence that could not be checked, a start inside a keep-out zone, a renewed or resumed trip, or an agent's proposal.",
        ),
    })
    .prefault({})
    .describe("How trips are approved."),
  queue: z
    .strictObject({
      max: z.int().min(0).max(100).default(20).describe("The most trips in all."),
      max_each: z.int().min(1).max(100).default(5).describe("The most trips for one requester."),
      expires_s: z
        .number()
        .min(1)
        .default(3600)
        .describe("A trip that has waited this long is dropped. The time starts again at a restart."),
      urgent: z
        .enum(["nobody", "operator", "user"])
        .default("operator")
        .describe("The least role whose urgent trips go before the others that wait."),
    })
    .prefault({})
    .describe("The approved trips that wait their turn."),
  carrying: z
    .strictObject({
      wait_s: z.number().min(1).max(3600).default(120).describe('How long it waits at each stop for "Done".'),
      hand_over: z
        .boolean()
        .default(false)
        .describe(
          '"Come here" waits, and that caller\'s next errand goes first. The robot does not go on if nobody loads it, and takes back what nobody unloads.',
        ),
    })
    .prefault({})
    .describe("Trips with a load."),
  rounds: z
    .array(
      z.strictObject({
        name: z
          .string()
          .regex(/\p{L}/u, "needs a word in it")
          .describe('What people call it, such as "morning round".'),
        stops: placeIdsSchema.min(1).max(20).describe("The ids of its places, in order."),
        wait_s: z.number().min(1).max(3600).optional().describe("How long it waits at each."),
      }),
    )
    .default([])
    .describe("Lists of stops that can be asked for by name."),
  detours: z
    .strictObject({
      after_s: z
        .number()
        .min(3)
        .default(10)
        .describe("How long it holds before it looks for another way, and between looks."),
      max: z.int().min(0).max(20).default(5).describe("The most detours on one trip."),
      give_up_s: z.number().min(3).default(60).describe("After being held this long, it gives up."),
      remember_s: z
        .number()
        .min(0)
        .default(900)
        .describe("How long later trips go round a door that it found closed."),
    })
    .prefault({})
    .describe("What it does when its way is blocked."),
  mapping: z
    .strictObject({
      speed_mps: z.number().min(0.02).default(0.15).describe("The top speed. By hand it is at most 0.2."),
      within_m: z.number().min(1).max(200).default(15).describe("How far from its start it may explore."),
    })
    .prefault({})
    .describe("Its limits while it makes a map."),
  recovery: z
    .strictObject({
      attempts: z
        .int()
        .min(0)
        .max(60)
        .default(0)
        .describe("How often in an hour it may arm itself again. Its lidar must confirm where it is."),
    })
    .prefault({})
    .describe("What it does after a passing fault or a restart."),
  arming: z
    .strictObject({
      users: z
        .boolean()
        .default(false)
        .describe("Users may arm it again after a person's stop, if its lidar can tell where it is."),
    })
    .prefault({})
    .describe("Who may arm it, beside operators."),
  home: homeSchema.optional().describe("Where the robot goes by itself, with no approval."),
  dock: z
    .strictObject({
      idle_s: z
        .number()
        .min(10)
        .nullable()
        .default(120)
        .describe("It goes to charge after so long with nothing to do. With `null`, it stays where it is."),
      when_low: z
        .boolean()
        .default(true)
        .describe("It goes to charge when `policy.battery` says that it is low."),
      tries: z
        .int()
        .min(1)
        .max(10)
        .default(3)
        .describe("How often it drives onto the dock before it asks for help."),
      charge_s: z
        .number()
        .min(60)
        .default(14_400)
        .describe(
          "How long a charge from empty to full takes. A charging battery's voltage does not show that.",
        ),
    })
    .prefault({})
    .describe(
      "What it does once it has been shown a dock, which then takes the place of going home by itself.",
    ),
  battery: batterySchema
    .optional()
    .describe(
      "What the battery's voltage means. The charge is taken to fall evenly from `full_v` to `empty_v`.",
    ),
});

/** The config's `policy` section: the operating domain. Nothing but the config file can change it. */
export const policySchema = sectionsSchema.refine(({ home, battery }) => !home?.when_low || battery, {
  path: ["home", "when_low"],
  message: "needs policy.battery, which says what is low",
});

export type Policy = z.infer<typeof policySchema>;
