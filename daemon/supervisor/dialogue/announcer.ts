import type { Caller } from "../../core/contract/caller.ts";
import { type Errand, stepsLeft } from "../../core/errands/errand.ts";
import type { EventOf } from "../../core/errands/events.ts";
import { stopIdsOf } from "../../core/errands/steps.ts";
import type { Ending, Reply } from "../../core/messages/replies.ts";
import type { Notice } from "../../core/messages/status.ts";
import { type NoticeKind, plainTextOf, rowsOfType } from "../../journal/entries.ts";
import type { Recorder } from "../records/recorder.ts";
import type { Situation } from "../situation.ts";
import { isFor } from "./notices.ts";
import { plainSentence } from "./replies.ts";

export type SupervisorEvent = { type: "changed" } | { type: "notice"; notice: Notice };

const NOTICES_KEPT_EACH = 10;
const NOTICES_RECOVERED = 200;

/** Tells requesters what became of their errands, and tells watchers that something has changed. */
export class Announcer {
  private readonly listeners = new Set<(event: SupervisorEvent) => void>();
  private readonly noticesTo = new Map<string, Notice[]>();
  private readonly waiters = new Map<string, ((ending: Ending) => void)[]>();
  private lastSeq = 0;
  private changeIsDue = false;
  private lastSeen = "";

  constructor(
    private readonly situation: Situation,
    private readonly recorder: Recorder,
  ) {
    const rows = [...recorder.journal.rows({ type: "notice", last: NOTICES_RECOVERED })];
    for (const row of rowsOfType(rows, "notice")) {
      const { seq, at, id, to, kind, text, action } = row;
      this.keep({ seq, at, id, to, kind, text, plainText: plainTextOf(row), ...(action && { action }) });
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

  tell(
    { id, requester: to }: { id: string | null; requester: string },
    kind: NoticeKind,
    text: string,
    plain: Pick<Notice, "plainText" | "action"> = { plainText: text },
  ): void {
    const at = new Date(this.situation.clock.wallMs()).toISOString();
    const notice = { seq: this.lastSeq + 1, at, id, to, kind, text, ...plain };
    this.keep(notice);
    this.recorder.note(id, { type: "notice", to, kind, text, ...(kind === "not-driven" && plain) });
    if (this.listeners.size > 0) queueMicrotask(() => this.emit({ type: "notice", notice }));
  }

  tellRefused(errand: Errand, { answer, refusal }: Reply, opening = ""): void {
    const plainText = opening + (refusal ? plainSentence(refusal) : answer);
    this.tell(errand, "not-driven", opening + answer, { plainText, action: refusal?.action });
  }

  noticesFor(caller: Caller): Notice[] {
    return [...this.noticesTo.values()]
      .flat()
      .filter((notice) => isFor(notice, caller))
      .sort((a, b) => a.seq - b.seq)
      .slice(-NOTICES_KEPT_EACH);
  }

  /** Resolves when an open errand can be driven no further. */
  ending(id: string): Promise<Ending> {
    return new Promise((resolve) => this.waiters.set(id, [...(this.waiters.get(id) ?? []), resolve]));
  }

  advanced({ id, stage }: Errand): void {
    if (!("ending" in stage)) return;
    for (const resolve of this.waiters.get(id) ?? []) resolve(stage.ending);
    this.waiters.delete(id);
  }

  /** Ends an errand that is not under way. Its requester is told, unless it was their own doing. */
  withdraw(errand: Errand, reason: string, by?: string, asks?: EventOf<"withdrawn">["asks"]): void {
    const { id, route, stage, utterance } = errand;
    const hasProposal = route && stage.is !== "cut-short" && stage.is !== "asking";
    this.recorder.note(
      id,
      hasProposal
        ? { type: "withdrawn", proposalId: route.id, reason, by, asks }
        : { type: "dropped", reason, by },
    );
    if (by === errand.requester) return;
    const stops = this.situation.labels(stopIdsOf(stepsLeft(errand)));
    const what = stops ? `Not going to ${stops}` : `Dropped "${utterance.text.slice(0, 100)}"`;
    this.tell(errand, "not-driven", `${what}: ${reason.replace(/\.$/, "")}${by ? ` by ${by}` : ""}.`);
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
