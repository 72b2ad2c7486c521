import { z } from "zod";
import { holderSchema } from "../../core/messages/status.ts";
import { InputError } from "../../platform/input-error.ts";
import { callerSchema } from "../callers.ts";
import type { Host } from "../host.ts";
import { nothingSchema, operation } from "./operation.ts";

function assertOnMap({ supervisor }: Host, id: string | undefined): void {
  if (id !== undefined && !supervisor.site.map.places.has(id))
    throw new InputError(`The map has no room or object with the id "${id}".`);
}

export const ACCESS = {
  // It has no route, so that a stolen token cannot make itself another.
  pair: operation({
    summary: "Give a name a new token",
    role: "operator",
    request: callerSchema,
    reply: z.object({
      token: z.string(),
      replaced: z.boolean(),
      addresses: z.object({ local: z.string(), network: z.array(z.string()) }),
    }),
    run(host, holder) {
      assertOnMap(host, holder.place);
      const addresses = host.consoleAddresses();
      if (!addresses)
        throw new Error("The daemon could not listen on its `listen` address. Its log says why.");
      return { ...host.tokens.pair(holder), addresses };
    },
  }),
  tokens: operation({
    summary: "List who is paired",
    role: "operator",
    request: nothingSchema,
    reply: z.array(callerSchema.extend({ pairedAt: z.string() })),
    run: ({ tokens }) => tokens.list(),
  }),
  revoke: operation({
    summary: "Revoke a name's token",
    role: "operator",
    request: z.strictObject({ name: z.string() }),
    reply: z.void(),
    run: ({ tokens }, { name }) => tokens.revoke(name),
  }),
  me: operation({
    summary: "Show this token's name, role and place",
    role: "agent",
    request: nothingSchema,
    reply: holderSchema,
    http: { route: "GET /me" },
    run: (_host, _, caller) => ({ ...caller, place: caller.place ?? null }),
  }),
  setMyPlace: operation({
    summary: 'Set the place that "come here" leads to',
    role: "user",
    request: z.strictObject({ place: z.string().max(200).nullable() }),
    reply: holderSchema,
    socket: false,
    http: { route: "PUT /me" },
    run(host, { place }, caller) {
      assertOnMap(host, place ?? undefined);
      host.tokens.setPlace({ ...caller, place: place ?? undefined });
      return { ...caller, place };
    },
  }),
};
