import { type Caller, hasRole } from "../../core/contract/caller.ts";
import type { ErrandIn } from "../../core/errands/errand.ts";
import { remarkOf } from "../../core/language/remarks.ts";
import { shortReplyOf } from "../../core/language/short-replies.ts";
import { isHaltCommand } from "../../core/language/stop-command.ts";
import type { Reply } from "../../core/messages/replies.ts";
import type { Approvals } from "../errands/approvals.ts";
import type { Dispatcher } from "../errands/dispatcher.ts";
import type { Homing } from "../errands/homing.ts";
import { calledToBy } from "../errands/waits.ts";
import type { Services } from "../services.ts";
import { answerTo } from "./enquiries.ts";
import type { AskRequest } from "./instructions.ts";
import { cancelledReply, declinedReply, whereToReply } from "./replies.ts";

/** What the buttons do. */
interface Controls {
  approvals: Approvals;
  dispatcher: Dispatcher;
  homing: Homing;
  carryOn(caller: Caller): Reply;
  dropLatestOf(requester: string): string | undefined;
}

/** More than anyone else says while one proposal waits. */
const INSTRUCTIONS_SEARCHED = 200;

/** What may be said as well as pressed. A text that has nothing to act on is left to the reader. */
export class Remarks {
  private readonly last = new Map<string, { requestId: string; reply: Reply | Promise<Reply> }>();

  constructor(
    private readonly services: Services,
    private readonly controls: Controls,
  ) {}

  /** A retry under its request id must not do the next thing too. */
  take({ text, requestId }: AskRequest, caller: Caller): Reply | Promise<Reply> | undefined {
    const kind = isHaltCommand(text) ? undefined : (shortReplyOf(text) ?? remarkOf(text));
    if (kind === "where" || kind === "battery" || kind === "task" || kind === "help")
      return answerTo(kind, this.services);
    const key = JSON.stringify([caller.name, kind]);
    const last = this.last.get(key);
    if (last && last.requestId === requestId)
      return Promise.resolve(last.reply).then((reply) => ({ ...reply, duplicate: true }));
    const reply = kind && this.act(kind, text, caller);
    if (reply && requestId !== undefined) this.last.set(key, { requestId, reply });
    return reply;
  }

  private act(kind: string, text: string, caller: Caller): Reply | Promise<Reply> | undefined {
    const { controls, services } = this;
    if (kind === "cancel") return cancelledReply(controls.dropLatestOf(caller.name));
    if (kind === "go on" && services.situation.isPaused) return controls.carryOn(caller);
    // A robot that was let go now would take the load on someone else's trip.
    if (kind === "done" && /load/i.test(text) && this.waitsForAnErrandOf(caller)) return whereToReply();
    if (kind === "done" && controls.dispatcher.mayEndWait(caller))
      return controls.dispatcher.done(undefined, caller);
    if (kind === "dock" && this.meansTheDock(text) && hasRole(caller, "user"))
      return controls.homing.dock(caller);
    const offered = (kind === "yes" || kind === "no") && hasRole(caller, "user") && this.lastOfferTo(caller);
    if (!offered) return undefined;
    if (kind === "yes") return controls.approvals.approve(offered.stage.proposal.id, caller);
    services.announcer.withdraw(offered, "it was declined", caller.name);
    return declinedReply(offered.id);
  }

  private waitsForAnErrandOf({ name }: Caller): boolean {
    return (
      calledToBy(name, this.services) !== undefined && this.services.errands.of(name, "queued").length === 0
    );
  }

  /** "The dock" may be a loading dock on the map. */
  private meansTheDock(text: string): boolean {
    const { dock, site } = this.services.situation;
    const isOnMap = [...site.map.places.values()].some(({ type, aliases }) =>
      /\bdock\b/i.test([type, ...aliases].join()),
    );
    return dock !== undefined && !(isOnMap && /\b(to|the) dock\b/i.test(text));
  }

  /** Only the proposal that answered their very last instruction: a yes to anything else could mean something else. */
  private lastOfferTo({ name }: Caller): ErrandIn<"proposed"> | undefined {
    const { errands, recorder } = this.services;
    const offered = errands.of(name, "proposed").filter(({ stage }) => !stage.isUnasked);
    if (offered.length === 0 || errands.of(name, "asking").length > 0) return undefined;
    const said = [...recorder.journal.rows({ type: "instruction", last: INSTRUCTIONS_SEARCHED })];
    const last = said.findLast((row) => row.type === "instruction" && row.by === name);
    return offered.find(({ id }) => id === last?.id);
  }
}
