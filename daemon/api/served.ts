import type { accessOperations } from "./access.ts";
import type { correctionOperations } from "./correction-operations.ts";
import type { Operations } from "./operations.ts";
import type { summaryOperations } from "./summary-operations.ts";

/** The supervisor's operations, and those that `startServedDaemon` adds. */
export type ServedOperations = Operations &
  ReturnType<typeof accessOperations> &
  ReturnType<typeof correctionOperations> &
  ReturnType<typeof summaryOperations>;
