import { ROBOT } from "../../core/contract/caller.ts";
import { stepsOf } from "../../core/errands/steps.ts";
import { pathLengthM } from "../../core/geometry/geometry.ts";
import { intentToReach } from "../../planning/drafting.ts";
import type { Services } from "../services.ts";
import type { Dispatcher } from "./dispatcher.ts";

/** After an arming, people have this long to see what it will do. */
const GRACE_S = 60;
/** Between two trips home with no errand between them: the first was cancelled, or blocked. */
const RETRY_AFTER_S = 300;
/** Along the route, since a straight line may pass through a wall. */
const AT_HOME_M = 0.5;
/** A robot that was found to be at home is looked at again after this long. */
const AT_HOME_FOR_S = 30;

/** Sends the robot home when the policy says so, and warns operators of a low battery. */
export class Homing {
  private armedAtS = 0;
  private busyAtS = 0;
  private notBeforeS = 0;
  private hasWarned = false;
  /** The planner's word on whether it is at home, which holds while it stays idle. */
  private measured: { isHome?: boolean } | undefined;

  constructor(
    private readonly services: Services,
    private readonly dispatcher: Dispatcher,
  ) {}

  armed(): void {
    this.armedAtS = this.services.situation.nowS();
    this.busyAtS = this.armedAtS;
    this.notBeforeS = 0;
    this.hasWarned = false;
  }

  tick(): void {
    const { situation, battery, errands } = this.services;
    const { policy } = situation.site.config;
    if (!policy.home && !policy.battery) return;
    const nowS = situation.nowS();
    const isLow = battery.view()?.state === "low";
    if (isLow && !this.hasWarned) this.warn();
    this.hasWarned = isLow;

    const { runner } = this.dispatcher;
    const isGoingHome = runner?.errand.authority?.by === "rule";
    if (runner) this.notBeforeS = isGoingHome ? nowS + RETRY_AFTER_S : 0;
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
    if (situation.mapUpdates.current) return;
    if (!policy.home || nowS < Math.max(this.notBeforeS, this.armedAtS + GRACE_S)) return;
    const { place, idle_s = Infinity, when_low } = policy.home;
    const isForBattery = isLow && when_low;
    if (!isForBattery && nowS - this.busyAtS < idle_s) return;
    this.measured ??= this.measure(place);
    const { isHome } = this.measured;
    if (isHome === undefined) return;
    this.measured = undefined;
    this.notBeforeS = nowS + (isHome ? AT_HOME_FOR_S : RETRY_AFTER_S);
    if (!isHome) this.send(place, isForBattery ? "the battery is low" : "there is nothing to do");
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

  private send(place: string, why: string): void {
    const { situation, recorder, announcer, errands, newId } = this.services;
    const [id, text] = [newId(), `Go home: ${why}`];
    const { x, y } = situation.motion.status().pose;
    const standing = { rule: "home", steps: stepsOf([{ id: place }], false) } as const;
    const entry = { text, start: { x, y }, by: ROBOT, standing, open: errands.ids() };
    if (!recorder.commit(id, [{ type: "instruction", ...entry }])) return;
    announcer.tell({ id, requester: ROBOT }, "home", `Going home to ${situation.labels([place])}: ${why}.`);
    this.dispatcher.begin(id);
  }
}
