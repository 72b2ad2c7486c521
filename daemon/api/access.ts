import { z } from "zod";
import { type Places, placeLabel } from "../core/world/places.ts";
import { InputError } from "../platform/input-error.ts";
import { callerSchema } from "./callers.ts";
import type { Host } from "./host.ts";
import type { ConsoleAddresses } from "./http/addresses.ts";
import { nothingSchema } from "./http/schemas.ts";
import { operation } from "./operations.ts";
import type { Tokens } from "./tokens.ts";

export function assertOnMap(places: Places, id: string | undefined): void {
  if (id !== undefined && !places.has(id))
    throw new InputError(`The map has no room or object with the id "${id}".`);
}

/** Pairing has no route: it takes the daemon's socket, so a stolen token cannot make itself another. */
export function accessOperations(
  { supervisor }: Host,
  tokens: Tokens,
  addresses: () => ConsoleAddresses | undefined,
) {
  return {
    pair: operation(
      { summary: "Give a name a new token", role: "operator", schema: callerSchema },
      (holder) => {
        assertOnMap(supervisor.site.map.places, holder.place);
        const listening = addresses();
        if (!listening)
          throw new Error("The daemon could not listen on its `listen` address. Its log says why.");
        return { ...tokens.pair(holder), addresses: listening };
      },
    ),
    tokens: operation({ summary: "List who is paired", role: "operator", schema: nothingSchema }, () =>
      tokens.list(),
    ),
    revoke: operation(
      { summary: "Revoke a name's token", role: "operator", schema: z.strictObject({ name: z.string() }) },
      ({ name }) => tokens.revoke(name),
    ),
    places: operation({ summary: "List the rooms and objects", role: "agent", schema: nothingSchema }, () => {
      const { places } = supervisor.site.map;
      const unavailable = new Set(supervisor.status().unavailable);
      return {
        places: [...places.values()].map(({ id, type, isRoom, roomId = null, position = null, aliases }) => {
          const label = placeLabel(places, id);
          return { id, label, type, isRoom, roomId, position, aliases, available: !unavailable.has(id) };
        }),
      };
    }),
  };
}
