import type { Caller } from "../../core/contract/caller.ts";
import { type NoticeKind, rowsOfType } from "../../journal/entries.ts";
import { instructionIdOf } from "../../journal/explain.ts";
import type { Errand } from "../errands/errand.ts";
import { recordedEnding } from "../errands/history.ts";
import type { Recorder } from "../records/recorder.ts";
import type { Situation } from "../situation.ts";
import { isFor, type Notice } from "./notices.ts";
import type { Ending } from "./replies.ts";

export type SupervisorEvent = { type: "changed" } | { type: "notice"; notice: Notice };

const NOTICES_KEPT_EACH = 10;
const NOTICES_RECOVERED = 200;

/** Tells requesters what became of their errands, and tells watchers that something has changed. */
export class Announcer {
  private readonly listeners = new Set<(event: SupervisorEvent) => void>();
  private readonly noticesTo = new Map<string, Notice[]>();
  private readonly endings = new Map<string, { promise: Promise<Ending>; resolve(ending: Ending): void }>();
  private lastSeq = 0;
  private changeIsDue = false;
  private lastSeen = "";

  constructor(
    private readonly situation: Situation,
    private readonly recorder: Recorder,
  ) {
    recorder.onEntry = () => this.changed();
    const rows = [...recorder.journal.rows({ type: "notice", last: NOTICES_RECOVERED })];
    for (const { seq, at, id, to, kind, text } of rowsOfType(rows, "notice")) {
      this.keep({ seq, at, id, to, kind, text });
    }
  }

  subscribe(listener: (event: SupervisorEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Listeners hear of it once the present work is done, so that they never see half of a change. */
  changed(): void {
    if (this.changeIsDue || this.listeners.size === 0) return;
    this.changeIsDue = true;
    queueMicrotask(() => {
      this.changeIsDue = false;
      this.emit({ type: "changed" });
    });
  }

  /** For what changes with no entry in the journal. */
  watch(look: () => unknown): void {
    if (this.listeners.size === 0) return;
    const seen = JSON.stringify(look());
    if (seen !== this.lastSeen) this.changed();
    this.lastSeen = seen;
  }

  tell(about: { requester: string; instructionId: string | null }, kind: NoticeKind, text: string): void {
    const { requester: to, instructionId: id } = about;
    const at = new Date(this.situation.clock.wallMs()).toISOString();
    const notice = { seq: this.lastSeq + 1, at, id, to, kind, text };
    this.keep(notice);
    this.recorder.note(id, { type: "notice", to, kind, text });
    if (this.listeners.size > 0) queueMicrotask(() => this.emit({ type: "notice", notice }));
  }

  noticesFor(caller: Caller): Notice[] {
    return [...this.noticesTo.values()]
      .flat()
      .filter((notice) => isFor(notice, caller))
      .sort((a, b) => a.seq - b.seq)
      .slice(-NOTICES_KEPT_EACH);
  }

  /** Resolves when an open errand ends. That of any other is looked up. */
  async ending(proposalId: string, isOpen: (instructionId: string) => boolean): Promise<Ending> {
    const id = instructionIdOf(proposalId);
    if (!isOpen(id)) return recordedEnding(this.recorder.journal, id);
    const known = this.endings.get(id);
    if (known) return known.promise;
    let resolve: (ending: Ending) => void = () => {};
    const promise = new Promise<Ending>((resolver) => {
      resolve = resolver;
    });
    this.endings.set(id, { promise, resolve });
    return promise;
  }

  ended(ending: Ending): void {
    this.endings.get(ending.id)?.resolve(ending);
    this.endings.delete(ending.id);
  }

  notDriven({ instructionId: id, intent }: Errand, reason: string): void {
    this.ended({ id, outcome: "not-driven", reached: [], remaining: intent.stops, reason });
  }

  /** Ends an errand that has not been driven. Its requester is told, unless it was their own doing. */
  withdraw(errand: Errand, proposalId: string, reason: string, by?: string): void {
    this.recorder.note(errand.instructionId, { type: "withdrawn", proposalId, reason, by });
    this.notDriven(errand, reason);
    if (by === errand.requester) return;
    const why = `${reason.replace(/\.$/, "")}${by ? ` by ${by}` : ""}`;
    this.tell(errand, "not-driven", `Not going to ${this.situation.labels(errand.intent.stops)}: ${why}.`);
  }

  private keep(notice: Notice): void {
    this.lastSeq = notice.seq;
    this.noticesTo.set(
      notice.to,
      [...(this.noticesTo.get(notice.to) ?? []), notice].slice(-NOTICES_KEPT_EACH),
    );
  }

  private emit(event: SupervisorEvent): void {
    for (const listener of this.listeners) listener(event);
  }
}
