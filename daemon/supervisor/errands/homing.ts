import { ROBOT } from "../../core/contract/caller.ts";
import { intentToReach } from "../../planning/drafting.ts";
import type { Services } from "../services.ts";
import type { Trips } from "./trips.ts";
import { routeLengthM } from "./way-home.ts";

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

  constructor(
    private readonly services: Services,
    private readonly trips: Trips,
  ) {}

  armed(): void {
    this.armedAtS = this.services.situation.nowS();
    this.busyAtS = this.armedAtS;
    this.notBeforeS = 0;
    this.hasWarned = false;
  }

  /** `isWanted` says that a person has a trip queued or about to be. */
  tick(isWanted: boolean): void {
    const { situation, battery } = this.services;
    const { policy } = situation.site.config;
    if (!policy.home && !policy.battery) return;
    const nowS = situation.nowS();
    const isLow = battery.view()?.state === "low";
    if (isLow && !this.hasWarned) this.warn();
    this.hasWarned = isLow;

    const { active } = this.trips;
    const { state, pose } = situation.motion.status();
    if (active) this.notBeforeS = active.errand.requester === ROBOT ? nowS + RETRY_AFTER_S : 0;
    if (active || isWanted || state !== "idle" || battery.doubt()) {
      this.busyAtS = nowS;
      return;
    }
    if (situation.mapUpdates.current) return;
    if (!policy.home || nowS < Math.max(this.notBeforeS, this.armedAtS + GRACE_S)) return;
    const { place, idle_s = Infinity, when_low } = policy.home;
    const isForBattery = isLow && when_low;
    if (!isForBattery && nowS - this.busyAtS < idle_s) return;
    const isHome = (routeLengthM(situation, pose, place) ?? Infinity) <= AT_HOME_M;
    this.notBeforeS = nowS + (isHome ? AT_HOME_FOR_S : RETRY_AFTER_S);
    if (!isHome) this.send(place, isForBattery ? "the battery is low" : "there is nothing to do");
  }

  private warn(): void {
    const { situation, announcer } = this.services;
    const goesHome = situation.site.config.policy.home?.when_low;
    const text = `The battery is low, and needs charging.${goesHome ? " While it is armed, the robot will go home by itself." : ""}`;
    announcer.tell({ requester: ROBOT, instructionId: null }, "battery", text);
  }

  private send(place: string, why: string): void {
    const { situation, recorder, announcer, newId } = this.services;
    const [instructionId, text] = [newId(), `Go home: ${why}`];
    const { x, y } = situation.motion.status().pose;
    if (!recorder.commit(instructionId, [{ type: "instruction", text, start: { x, y }, by: ROBOT }])) return;
    const errand = {
      instructionId,
      text,
      requester: ROBOT,
      intent: intentToReach(place),
      carrying: false,
      proposals: 0,
    };
    announcer.tell(errand, "home", `Going home to ${situation.labels([place])}: ${why}.`);
    this.trips.begin(errand, undefined);
  }
}
