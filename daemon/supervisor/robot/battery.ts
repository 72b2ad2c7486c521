import type { Refusal } from "../../core/contract/refusal.ts";
import { remedyWith } from "../../core/contract/remedy.ts";
import type { Policy } from "../../core/gate/policy.ts";
import type { Proposal } from "../../core/gate/proposal.ts";
import { distanceM, type Point, pathLengthM } from "../../core/geometry/geometry.ts";
import type { BatteryView } from "../../core/messages/status.ts";
import type { Situation } from "../situation.ts";

const SAMPLE_EVERY_S = 1;
/** The median of these is used, since the voltage sags each time the motors start. */
const SAMPLES_KEPT = 9;
const LOW_SHARE = 0.2;
/** A resting battery recovers a little, which must not send the robot out again. */
const RECOVERY_SHARE = 0.1;

function shareAt(volts: number, { empty_v, full_v }: NonNullable<Policy["battery"]>): number {
  return Math.min(1, Math.max(0, (volts - empty_v) / (full_v - empty_v)));
}

function lengthOf({ legs }: Proposal): number {
  return pathLengthM(legs.flatMap((leg) => leg.points));
}

/** What is known of the charge and the charger, and which trips that rules out. */
export class Battery {
  private samples: number[] = [];
  private sampleAtS = 0;
  private isLow = false;

  constructor(
    private readonly situation: Situation,
    /** An operator's word, for a robot that cannot tell by itself. */
    public saidToBePluggedIn: boolean,
  ) {
    this.tick();
  }

  tick(): void {
    const { motion, site } = this.situation;
    const { batteryV } = motion.status().board;
    if (batteryV === undefined || !Number.isFinite(batteryV)) {
      this.samples = [];
      return;
    }
    const nowS = this.situation.nowS();
    if (nowS < this.sampleAtS && this.samples.length > 0) return;
    this.sampleAtS = nowS + SAMPLE_EVERY_S;
    this.samples = [...this.samples, batteryV].slice(-SAMPLES_KEPT);
    const { battery } = site.config.policy;
    if (!battery) return;
    const lowShare = battery.low_v === undefined ? LOW_SHARE : shareAt(battery.low_v, battery);
    const limit = this.isLow ? Math.min(lowShare + RECOVERY_SHARE, (lowShare + 1) / 2) : lowShare;
    this.isLow = shareAt(this.volts() ?? batteryV, battery) <= limit;
  }

  /** Null where there is nothing to say: no voltage, no charger and no rule. */
  view(): BatteryView | null {
    const { battery } = this.situation.site.config.policy;
    const volts = this.volts();
    const share = battery && volts !== null ? shareAt(volts, battery) : null;
    if (this.isPluggedIn()) return { volts, share, state: "plugged-in" };
    if (volts === null) return battery ? { volts, share, state: "unknown" } : null;
    return { volts, share, state: battery && this.isLow ? "low" : "ok" };
  }

  /** What rules out every trip, even the one home. */
  doubt(): Refusal | undefined {
    const state = this.view()?.state;
    if (state === "plugged-in") {
      const remedy = this.saidToBePluggedIn
        ? remedyWith("mark-unplugged", "Unplug it.", (command) => `Unplug it. Then run ${command}.`)
        : { remedy: "Unplug it." };
      return { check: "battery", reason: "the robot is plugged in", ...remedy };
    }
    if (state !== "unknown") return undefined;
    const reason = "the board gives no battery voltage, and policy.battery needs one";
    return { check: "battery", reason, remedy: "Check the board, and how the battery is wired to it." };
  }

  /** Why a trip may not begin. It must also leave enough to get home, which is `homeM` from its end. */
  refusal(proposal: Proposal, homeM: number | undefined): Refusal | undefined {
    const { battery, home } = this.situation.site.config.policy;
    const doubt = this.doubt();
    const goesHome = proposal.legs.every((leg) => leg.stopId === home?.place);
    if (doubt || !battery || goesHome) return doubt;
    const remedy = "Ask again when it has been charged.";
    const volts = this.volts() ?? 0;
    if (this.isLow)
      return { check: "battery", reason: `the battery is low, at ${volts.toFixed(1)} V`, remedy };
    const leftM = shareAt(volts, battery) * battery.range_m;
    const neededM = lengthOf(proposal) + (home ? (homeM ?? this.straightHomeM(proposal, home.place)) : 0);
    if (neededM <= leftM) return undefined;
    const need = `the trip${home ? " and the way home need" : " needs"} ${Math.ceil(neededM)} m`;
    return {
      check: "battery",
      reason: `${need}, and the battery has about ${Math.floor(leftM)} m left`,
      remedy,
    };
  }

  private volts(): number | null {
    if (this.situation.motion.status().board.batteryV === undefined) return null;
    return this.samples.toSorted((a, b) => a - b)[Math.floor((this.samples.length - 1) / 2)] ?? null;
  }

  isPluggedIn(): boolean {
    const { board, trip } = this.situation.motion.status();
    const chargingV = this.situation.site.config.policy.battery?.charging_v ?? Infinity;
    // Motors that brake can raise the voltage too.
    const isCharging = (trip?.holding ?? true) && (board.batteryV ?? 0) >= chargingV;
    return this.saidToBePluggedIn || board.pluggedIn === true || isCharging;
  }

  /** With no route, the straight line is the least that it can take. */
  private straightHomeM(proposal: Proposal, homeId: string): number {
    const end = proposal.legs.at(-1)?.points.at(-1) as Point;
    const position = this.situation.site.map.places.get(homeId)?.position ?? end;
    return distanceM(end, position);
  }
}
