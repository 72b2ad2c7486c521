// Every operation. The transports, their clients and the console's types all derive from this table.

import type { z } from "zod";
import { ACCESS } from "./access.ts";
import { DOCK } from "./dock.ts";
import { ERRANDS } from "./errands.ts";
import { MAP } from "./map.ts";
import { MAPPING } from "./mapping.ts";
import { RECORDS } from "./records.ts";
import { ROBOT } from "./robot.ts";
import { SCHEDULES } from "./schedules.ts";

export const OPERATIONS = {
  ...ROBOT,
  ...ERRANDS,
  ...SCHEDULES,
  ...DOCK,
  ...ACCESS,
  ...MAP,
  ...MAPPING,
  ...RECORDS,
};

type Operations = typeof OPERATIONS;

export type OperationName = keyof Operations;
export type RequestOf<Name extends OperationName> = z.input<Operations[Name]["request"]>;
export type ReplyOf<Name extends OperationName> = z.output<Operations[Name]["reply"]>;

/** By "METHOD /path". Over HTTP, a reply of null is an error. */
export type Routes = {
  [Name in OperationName as NonNullable<Operations[Name]["http"]>["route"]]: {
    request: RequestOf<Name>;
    reply: Exclude<ReplyOf<Name>, null>;
  };
};
