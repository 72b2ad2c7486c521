import type { Wire } from "../serial/wire.ts";
import type { Mounting } from "./config.ts";
import type { Lidar, LidarReport } from "./lidar.ts";
import type { LidarModel, LidarSession } from "./protocol.ts";
import { Turns } from "./turns.ts";

/** The kernel holds about this much for a port. Beyond it, bytes wait elsewhere or are lost. */
const PORT_BUFFER_BYTES = 4000;
const MOST_READS = 64;
const BITS_PER_BYTE = 10;
const OLDEST_TURN_S = 0.5;
/** After so long with no sample the port is opened again: sooner if the lidar had been running. */
const SPIN_UP_S = 6;
const SILENCE_S = 1;
const REOPEN_INTERVAL_S = 0.5;

/** What is known of the lidar since its port was last opened. */
interface Contact {
  session: LidarSession;
  turns: Turns;
  wireConnection: number;
  heard: "nothing" | "bytes" | "samples";
  polledAtS: number;
  sampledAtS: number;
  lastTurn: { atS: number; isBlind: boolean } | null;
}

/** The driver of every lidar on a serial port. */
export class SerialLidar implements Lidar {
  private readonly wire: Wire;
  private readonly model: LidarModel;
  private readonly mounting: Mounting;
  private contact: Contact | null = null;
  private reopenedAtS = Number.NEGATIVE_INFINITY;

  constructor(wire: Wire, model: LidarModel, mounting: Mounting) {
    this.wire = wire;
    this.model = model;
    this.mounting = mounting;
  }

  poll(nowS: number): LidarReport {
    const bytes = this.drain();
    const isKnown = this.contact?.wireConnection === this.wire.connection;
    const contact = isKnown && this.contact ? this.contact : this.renew(nowS);
    // Nothing says how long the first bytes have waited.
    if (isKnown && bytes.length > 0) this.hear(contact, bytes, nowS);
    contact.polledAtS = nowS;
    const command = contact.session.command(nowS);
    if (command) this.wire.write(command);

    const turn = contact.turns.take();
    const isNews = turn && turn.scan.measuredAtS > (contact.lastTurn?.atS ?? Number.NEGATIVE_INFINITY);
    if (isNews) contact.lastTurn = { atS: turn.scan.measuredAtS, isBlind: turn.isBlind };
    const problem = this.problem(contact, nowS);
    this.reopenIfDead(contact, nowS);
    return { scan: isNews && problem === null ? turn.scan : null, problem };
  }

  close(): Promise<void> {
    if (this.model.stopCommand) this.wire.write(this.model.stopCommand);
    return this.wire.close();
  }

  /** Only an empty read shows that nothing is left behind, to be taken for new at the next poll. */
  private drain(): Buffer {
    const chunks = [this.wire.read()];
    while (chunks.length < MOST_READS && chunks.at(-1)?.length) chunks.push(this.wire.read());
    return Buffer.concat(chunks);
  }

  /**
   * Bytes carry no date, so they get the oldest that fits: they began to come at the last poll, and
   * came no slower than the lidar sends. More than the line could carry since then are older still.
   */
  private hear(contact: Contact, bytes: Buffer, nowS: number): void {
    const evenS = (nowS - contact.polledAtS) / bytes.length;
    const byteS = Math.max(BITS_PER_BYTE / this.wire.baud, Math.min(evenS, 1 / this.model.bytesPerS));
    const firstS = Math.min(contact.polledAtS, nowS - bytes.length * byteS);
    if (contact.heard === "nothing") contact.heard = "bytes";
    contact.session.hear(bytes, (angleDeg, rangeM, byteIndex, intensity = 0) => {
      contact.heard = "samples";
      contact.sampledAtS = nowS;
      contact.turns.add({ angleDeg, rangeM, intensity }, firstS + byteIndex * byteS);
    });
    // The rest of this turn may have waited in the adapter, and would pass for new.
    if (bytes.length >= PORT_BUFFER_BYTES) contact.turns.abandon();
  }

  private renew(nowS: number): Contact {
    this.contact = {
      session: this.model.begin(),
      turns: new Turns(this.mounting, this.model.findFaint),
      wireConnection: this.wire.connection,
      heard: "nothing",
      polledAtS: nowS,
      sampledAtS: nowS,
      lastTurn: null,
    };
    return this.contact;
  }

  /** An unplugged port may only go quiet, and a lidar whose power dipped waits to be started again. */
  private reopenIfDead({ heard, sampledAtS }: Contact, nowS: number): void {
    const isSilent = nowS - sampledAtS > (heard === "samples" ? SILENCE_S : SPIN_UP_S);
    if (!(isSilent || this.wire.problem !== null) || nowS - this.reopenedAtS < REOPEN_INTERVAL_S) return;
    this.reopenedAtS = nowS;
    this.wire.reopen();
  }

  private problem({ session, heard, lastTurn }: Contact, nowS: number): string | null {
    const { name: port, baud, problem } = this.wire;
    if (problem !== null) return problem;
    const isCurrent = lastTurn !== null && nowS - lastTurn.atS <= OLDEST_TURN_S;
    if (isCurrent && !lastTurn.isBlind) return null;
    const lidar = `The lidar on ${port}`;
    if (isCurrent) return `${lidar} turns, but sees nothing: it is covered, or nothing is within its range.`;
    if (session.fault !== null) return `${lidar} ${session.fault}.`;
    if (lastTurn !== null) return `${lidar} has stopped sending whole turns.`;
    if (heard === "samples") return `${lidar} has not yet sent a whole turn.`;
    const hint = heard === "bytes" ? ", though something is sending there" : "";
    return `No scan has come from the ${this.model.name} on ${port} at ${baud} baud${hint}.`;
  }
}
