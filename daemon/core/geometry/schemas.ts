import { z } from "zod";

/** How far from the origin anything may lie. */
export const EXTENT_M: number = 100_000;

export const coordinateSchema = z.number().min(-EXTENT_M).max(EXTENT_M);

export const pointSchema = z.object({ x: coordinateSchema, y: coordinateSchema });

export const poseSchema = pointSchema.extend({ heading: z.number() });
