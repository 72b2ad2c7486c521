import { z } from "zod";

export const ERROR_STATUS = {
  "bad-input": 400,
  "no-token": 401,
  forbidden: 403,
  "not-found": 404,
  "wrong-method": 405,
  conflict: 409,
  "too-large": 413,
  "too-many": 429,
  failed: 500,
  unavailable: 503,
} as const;

export const errorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

export type ErrorCode = keyof typeof ERROR_STATUS;
export type ErrorBody = z.infer<typeof errorSchema>;

export class HttpError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}
