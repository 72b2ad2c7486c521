import type { Writable } from "node:stream";
import { z } from "zod";
import { noticeSchema, scanSchema, statusSchema } from "../../core/messages/status.ts";

export const eventSchemas = {
  status: statusSchema,
  notice: noticeSchema,
  map: z.object({ id: z.string() }),
  journal: z.object({ seq: z.number() }),
  scan: scanSchema,
  heartbeat: z.object({
    atS: z.number().describe("On the daemon's monotonic clock, so that a client can tell that it lags."),
  }),
};

type EventName = keyof typeof eventSchemas;
export type EventData<Name extends EventName> = z.infer<(typeof eventSchemas)[Name]>;

export const MAX_UNREAD_BYTES = 256 * 1024;
export const LONGEST_STALL_S = 10;

/** An event as it travels. It is made once, however many streams it goes to. */
export interface Frame {
  name: EventName;
  text: string;
}

export function frameOf<Name extends EventName>(name: Name, data: EventData<Name>): Frame {
  return { name, text: `event: ${name}\ndata: ${JSON.stringify(data)}\n\n` };
}

/** One client's stream. Nothing here waits for the client: what it cannot take is skipped, or it is cut off. */
export class EventStream {
  private readonly lastSent = new Map<EventName, string>();
  private flowingAtS: number | undefined;

  constructor(private readonly output: Writable) {}

  /** For a state, of which only the newest matters. A client that lags gets it when it has caught up. */
  show({ name, text }: Frame): void {
    if (this.output.writableNeedDrain || this.lastSent.get(name) === text) return;
    this.lastSent.set(name, text);
    this.output.write(text);
  }

  /** For what must not be skipped. */
  tell({ text }: Frame): void {
    if (this.output.writableNeedDrain && this.output.writableLength > MAX_UNREAD_BYTES) this.end();
    else this.output.write(text);
  }

  beat({ text }: Frame, nowS: number): void {
    this.flowingAtS ??= nowS;
    if (!this.output.writableNeedDrain) {
      this.flowingAtS = nowS;
      this.output.write(text);
    } else if (nowS - this.flowingAtS > LONGEST_STALL_S) this.end();
  }

  end(): void {
    this.output.destroy();
  }
}
