import { z } from "zod";
import { analogChannel, batterySchema } from "../../serial/battery.ts";

const PWM_PINS = [3, 5, 6, 9, 10, 11];
const FIRST_ANALOG_PIN = 14;

/** Pins 0 and 1 are the serial port. */
const pinSchema = z.union(
  [
    z.int().min(2).max(19),
    z
      .string()
      .regex(/^A[0-5]$/)
      .transform((name) => FIRST_ANALOG_PIN + Number(name[1])),
  ],
  "expected a pin from 2 to 19, or A0 to A5",
);

const wheelSchema = z.strictObject({
  pwm: z
    .int()
    .refine((pin) => PWM_PINS.includes(pin), `must be a PWM pin: ${PWM_PINS.join(", ")}`)
    .describe("The bridge's enable input: pin 3, 5, 6, 9, 10 or 11."),
  dir: pinSchema.describe("It is high for forwards."),
  cdir: pinSchema.optional().describe("The opposite of `dir`, for a bridge with two direction inputs."),
  encoder_a: pinSchema.describe("The encoder's first output."),
  encoder_b: pinSchema.describe("The encoder's second output."),
  reversed: z.boolean().default(false).describe("Makes `dir` low for forwards."),
});

const pinsSchema = z
  .strictObject({
    left: wheelSchema
      .prefault({ pwm: 5, dir: 7, cdir: 8, encoder_a: 2, encoder_b: 4 })
      .describe("The left wheel's pins."),
    right: wheelSchema
      .prefault({ pwm: 6, dir: 9, cdir: 10, encoder_a: 3, encoder_b: 11 })
      .describe("The right wheel's pins."),
    emergency_stop: pinSchema.optional().describe("A normally closed switch to ground."),
    bumper: pinSchema.optional().describe("A normally closed switch to ground."),
  })
  .superRefine((pins, context) => {
    const used = pinsInOrder(pins).filter((pin) => pin !== undefined);
    for (const pin of new Set(used.filter((each, index) => used.indexOf(each) < index))) {
      context.addIssue({ code: "custom", message: `pin ${pin} is used twice` });
    }
  });

export const firmataSchema = z
  .strictObject({
    kind: z.literal("firmata"),
    port: z.string().min(1).describe("The board's serial port."),
    baud: z.int().positive().default(57_600).describe("The serial port's speed."),
    pins: pinsSchema.prefault({}).describe("The Arduino's pins, by number or as A0 to A5."),
    full_power_mps: z
      .number()
      .min(0.05)
      .max(5)
      .optional()
      .describe("A wheel's speed at full power. It is only the speed control's first guess."),
    battery: batterySchema.optional().describe("A battery on an analog pin, through a divider."),
    plugged_in_pin: pinSchema.optional().describe("A pin that is high while the charger is connected."),
  })
  .superRefine(({ pins, battery, plugged_in_pin }, context) => {
    const used = pinsInOrder(pins);
    const inputs = { battery: battery && FIRST_ANALOG_PIN + analogChannel(battery), plugged_in_pin };
    for (const [key, pin] of Object.entries(inputs)) {
      if (pin === undefined) continue;
      if (used.includes(pin))
        context.addIssue({ code: "custom", path: [key], message: `pin ${pin} is used twice` });
      used.push(pin);
    }
  });

export type FirmataConfig = z.infer<typeof firmataSchema>;
export type WheelPins = z.infer<typeof wheelSchema>;

interface Pins {
  left: WheelPins;
  right: WheelPins;
  emergency_stop?: number | undefined;
  bumper?: number | undefined;
}

/** As the sketch takes them. */
export function pinsInOrder({ left, right, emergency_stop, bumper }: Pins): (number | undefined)[] {
  const ofWheels = [left, right].flatMap((pins) => [
    pins.pwm,
    pins.dir,
    pins.cdir,
    pins.encoder_a,
    pins.encoder_b,
  ]);
  return [...ofWheels, emergency_stop, bumper];
}
