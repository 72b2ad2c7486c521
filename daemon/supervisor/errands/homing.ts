import { type Caller, ROBOT, requireRole } from "../../core/contract/caller.ts";
import { DOCK_ID, type Dock, stagingPoseOf } from "../../core/contract/dock.ts";
import { remedyWith } from "../../core/contract/remedy.ts";
import { isHoming } from "../../core/errands/errand.ts";
import { type Step, stepsOf } from "../../core/errands/steps.ts";
import { pathLengthM } from "../../core/geometry/geometry.ts";
import type { Reply } from "../../core/messages/replies.ts";
import { intentToReach } from "../../planning/drafting.ts";
import { journalRefusal, refused } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import type { Dispatcher } from "./dispatcher.ts";
import type { Queue } from "./queue.ts";
import { beginByRule } from "./standing.ts";

/** After an arming, people have this long to see what it will do. */
const GRACE_S = 60;
/** Between two trips home with no errand between them: the first was cancelled, or blocked. */
const RETRY_AFTER_S = 300;
/** A charger that did not answer needs a person, or its power back. */
const RETRY_CHARGER_AFTER_S = 900;
/** Along the route, since a straight line may pass through a wall. */
const AT_HOME_M = 0.5;
/** A robot that was found to be at home is looked at again after this long. */
const AT_HOME_FOR_S = 30;

function stepsToDock(dock: Dock): Step[] {
  return [{ do: "go", goal: { id: DOCK_ID, pose: stagingPoseOf(dock) } }, { do: "dock" }];
}

/** Sends the robot home or to its dock when the policy says so, and warns operators of a low battery. */
export class Homing {
  private armedAtS = 0;
  private busyAtS = 0;
  private notBeforeS = 0;
  private homedAtS = -Infinity;
  private hasWarned = false;
  /** The planner's word on whether it is at home, which holds while it stays idle. */
  private measured: { isHome?: boolean } | undefined;

  constructor(
    private readonly services: Services,
    private readonly dispatcher: Dispatcher,
    private readonly queue: Queue,
  ) {}

  armed(): void {
    this.armedAtS = this.services.situation.nowS();
    this.busyAtS = this.armedAtS;
    this.notBeforeS = 0;
    this.homedAtS = -Infinity;
    this.hasWarned = false;
  }

  /** A person's request, which waits its turn. */
  dock(caller: Caller): Reply {
    requireRole(caller, "user", "send the robot to charge");
    const { situation, battery, errands, recorder } = this.services;
    const { dock } = situation;
    if (!dock) {
      const remedy = remedyWith(
        "mark-dock",
        "",
        (command) => `Put it on its charger, arm it and run ${command}.`,
      );
      return refused(null, { check: "dock", reason: "the robot has not been shown a dock", ...remedy });
    }
    if (battery.isDocked() && errands.in("active", "queued").length === 0)
      return {
        id: null,
        outcome: "answered",
        decision: "execute",
        plan: [],
        answer: "It is charging already.",
      };
    const refusal =
      this.queue.disarmed() ??
      situation.mappingRefusal() ??
      battery.doubt() ??
      this.queue.refusal(caller.name);
    if (refusal) return refused(null, refusal);
    const standing = { rule: "dock", steps: stepsToDock(dock), isQueued: true } as const;
    const id = beginByRule(this.services, "Go and charge", caller.name, standing);
    if (id === undefined) return refused(null, journalRefusal(recorder.problem));
    return { id, outcome: "queued", decision: "execute", plan: [DOCK_ID], answer: `Going to ${DOCK_ID}.` };
  }

  tick(): void {
    const { situation, battery, errands } = this.services;
    const { policy } = situation.site.config;
    const { dock } = situation;
    const terms = dock ? policy.dock : policy.home;
    if (!terms && !policy.battery) return;
    const nowS = situation.nowS();
    const isLow = battery.view()?.state === "low";
    if (isLow && !this.hasWarned && !(dock && terms?.when_low)) this.warn();
    this.hasWarned = isLow;

    const { runner } = this.dispatcher;
    const isGoingHome = runner?.errand.requester === ROBOT && isHoming(runner.errand);
    const retryAfterS = battery.hasFailedToCharge ? RETRY_CHARGER_AFTER_S : RETRY_AFTER_S;
    if (runner) [this.notBeforeS, this.homedAtS] = [0, isGoingHome ? nowS : -Infinity];
    // A robot that goes home only because it was idle has something better to do.
    const isBraking = runner?.phase.name === "driving" && runner.phase.brakingFor;
    if (isGoingHome && !isLow && !isBraking && errands.in("queued").length > 0)
      runner.end({ outcome: "cancelled", by: ROBOT });
    const isWanted = errands.in("active", "queued", "proposed").length > 0;
    if (isWanted || situation.isPaused || situation.motion.status().state !== "idle" || battery.doubt()) {
      this.measured = undefined;
      this.busyAtS = nowS;
      return;
    }
    if (situation.mapUpdates.current || situation.isMapping) return;
    const dueAtS = Math.max(this.notBeforeS, this.homedAtS + retryAfterS, this.armedAtS + GRACE_S);
    if (!terms || nowS < dueAtS || battery.isDocked()) return;
    const isForBattery = isLow && terms.when_low;
    if (!isForBattery && nowS - this.busyAtS < (terms.idle_s ?? Infinity)) return;
    const why = isForBattery ? "the battery is low" : "there is nothing to do";
    if (dock) this.send("dock", stepsToDock(dock), `Go and charge: ${why}`, `Going to ${DOCK_ID}: ${why}.`);
    else if (policy.home) this.goHome(policy.home.place, why);
  }

  private goHome(place: string, why: string): void {
    const { situation } = this.services;
    this.measured ??= this.measure(place);
    const { isHome } = this.measured;
    if (isHome === undefined) return;
    this.measured = undefined;
    if (isHome) this.notBeforeS = situation.nowS() + AT_HOME_FOR_S;
    else
      this.send(
        "home",
        stepsOf([{ id: place }], false),
        `Go home: ${why}`,
        `Going home to ${situation.labels([place])}: ${why}.`,
      );
  }

  private warn(): void {
    const { situation, announcer } = this.services;
    const goesHome = situation.site.config.policy.home?.when_low;
    const text = `The battery is low, and needs charging.${goesHome ? " While it is armed, the robot will go home by itself." : ""}`;
    announcer.tell({ requester: ROBOT, id: null }, "battery", text);
  }

  private measure(place: string): { isHome?: boolean } {
    const { situation, planner } = this.services;
    const measured: { isHome?: boolean } = {};
    const request = {
      id: "",
      intent: intentToReach(place),
      site: situation.site,
      moment: situation.moment(),
    };
    planner.plan(request, ({ route }) => {
      measured.isHome = "legs" in route && pathLengthM(route.legs.flatMap((leg) => leg.points)) <= AT_HOME_M;
    });
    return measured;
  }

  private send(rule: "home" | "dock", steps: Step[], text: string, notice: string): void {
    this.homedAtS = this.services.situation.nowS();
    const id = beginByRule(this.services, text, ROBOT, { rule, steps });
    if (id === undefined) return;
    this.services.announcer.tell({ id, requester: ROBOT }, "home", notice);
    this.dispatcher.begin(id);
  }
}
