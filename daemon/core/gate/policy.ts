import { z } from "zod";
import { zonesSchema } from "../world/map-schema.ts";

const placeIdsSchema = z.array(z.string().min(1));

/** The config's `policy` section: the operating domain. Nothing but the config file can change it. */
export const policySchema = z.strictObject({
  skills: z.array(z.enum(["go_to"])).default(["go_to"]),
  /** A room's id covers the objects in it. Without `allow`, every place that is not denied. */
  places: z.strictObject({ allow: placeIdsSchema.optional(), deny: placeIdsSchema.default([]) }).prefault({}),
  zones: zonesSchema.default([]),
  max_speed_mps: z.number().positive().optional(),
  /** What "slowly" means. */
  slow_speed_mps: z.number().positive().optional(),
  required_inputs: z.array(z.enum(["position", "obstacles", "emergency_stop", "bumper"])).default([]),
  calibration_valid_days: z.number().positive().optional(),
  approval: z
    .strictObject({
      expires_s: z.number().min(1).max(3600).default(120),
      /** Trips within all of these limits start without an approval. */
      waive: z
        .strictObject({
          max_length_m: z.number().positive(),
          max_stops: z.int().positive().default(1),
          max_risk: z.number().min(0).max(1).default(0.02),
          min_confidence: z.number().min(0).max(1).default(0.95),
        })
        .optional(),
    })
    .prefault({}),
});

export type Policy = z.infer<typeof policySchema>;
