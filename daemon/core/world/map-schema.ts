import { z } from "zod";

export const pointSchema = z.object({ x: z.number(), y: z.number() });

const nameSchema = z.string().min(1);

const objectSchema = z.object({
  id: nameSchema,
  type: nameSchema,
  position: pointSchema,
  properties: z
    .array(z.object({ name: nameSchema, value: z.union([z.string(), z.number(), z.boolean()]) }))
    .default([]),
  aliases: z.array(nameSchema).default([]),
});

const roomSchema = z.object({
  id: nameSchema,
  type: nameSchema,
  objects: z.array(nameSchema).default([]),
  position: pointSchema.optional(),
  outline: z.array(pointSchema).min(3).optional(),
  aliases: z.array(nameSchema).default([]),
});

export const mapSchema = z.object({ rooms: z.array(roomSchema), objects: z.array(objectSchema) });

export type MapObject = z.infer<typeof objectSchema>;
export type MapRoom = z.infer<typeof roomSchema>;
export type SemanticMap = z.infer<typeof mapSchema>;
