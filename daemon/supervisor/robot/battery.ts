import type { Refusal } from "../../core/contract/refusal.ts";
import { remedyWith } from "../../core/contract/remedy.ts";
import type { Policy } from "../../core/gate/policy.ts";
import type { Proposal } from "../../core/gate/proposal.ts";
import { distanceM, type Point, pathLengthM } from "../../core/geometry/geometry.ts";
import type { BatteryView } from "../../core/messages/status.ts";
import type { Recorder } from "../records/recorder.ts";
import type { Situation } from "../situation.ts";

const SAMPLE_EVERY_S = 1;
/** The median of these is used, since the voltage sags each time the motors start. */
const SAMPLES_KEPT = 9;
const LOW_SHARE = 0.2;
/** A resting battery recovers a little, which must not send the robot out again. */
const RECOVERY_SHARE = 0.1;
/** A robot that charges further from its dock than this is on a cable. */
const ON_DOCK_M = 0.12;

const ASK_WHEN_CHARGED = "Ask again when it has been charged.";

function shareAt(volts: number, { empty_v, full_v }: NonNullable<Policy["battery"]>): number {
  return Math.min(1, Math.max(0, (volts - empty_v) / (full_v - empty_v)));
}

function lengthOf({ legs }: Proposal): number {
  return pathLengthM(legs.flatMap((leg) => leg.points));
}

/** What is known of the charge and the charger, and which trips that rules out. */
export class Battery {
  /** An operator's word, for a robot that cannot tell by itself. */
  saidToBePluggedIn: boolean;
  /** Since it last charged, it has given up on its dock. */
  hasFailedToCharge = false;
  private samples: number[] = [];
  private sampleAtS = 0;
  private isLow = false;
  /** When the present charge began, and from what share. */
  private charge: { atMs: number; share: number | null } | undefined;

  constructor(
    private readonly situation: Situation,
    private readonly recorder: Recorder,
  ) {
    this.saidToBePluggedIn = recorder.journal.newest("charger")?.pluggedIn ?? false;
    this.tick();
  }

  tick(): void {
    const { motion, site } = this.situation;
    const { batteryV, ready } = motion.status().board;
    if (ready && this.isCharging() !== (this.charge !== undefined)) this.noteCharger();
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
    this.isLow = (this.share() ?? 0) <= limit;
  }

  /** Null where there is nothing to say: no voltage, no charger and no rule. */
  view(): BatteryView | null {
    const { battery } = this.situation.site.config.policy;
    const [volts, share] = [this.volts(), this.share()];
    if (this.saidToBePluggedIn || this.isCharging()) return { volts, share, state: "plugged-in" };
    if (volts === null) return battery ? { volts, share, state: "unknown" } : null;
    return { volts, share, state: battery && this.isLow ? "low" : "ok" };
  }

  /** What rules out every trip, even the one home. */
  doubt(): Refusal | undefined {
    if (this.isOnCable()) {
      const remedy = this.saidToBePluggedIn
        ? remedyWith("mark-unplugged", "Unplug it.", (command) => `Unplug it. Then run ${command}.`)
        : { remedy: "Unplug it." };
      return { check: "battery", reason: "the robot is plugged in", ...remedy };
    }
    if (this.view()?.state !== "unknown") return undefined;
    const reason = "the board gives no battery voltage, and policy.battery needs one";
    return { check: "battery", reason, remedy: "Check the board, and how the battery is wired to it." };
  }

  /** What rules out every trip but the one home or to the dock. */
  shortage(): Refusal | undefined {
    const doubt = this.doubt();
    if (doubt || !this.isLow || !this.situation.site.config.policy.battery) return doubt;
    const level = this.isDocked() ? "and is charging" : `at ${this.volts()?.toFixed(1)} V`;
    return { check: "battery", reason: `the battery is low, ${level}`, remedy: ASK_WHEN_CHARGED };
  }

  /** Why a trip may not begin. It must also leave enough to get home, which is `homeM` from its end. */
  refusal(proposal: Proposal, homeM: number | undefined): Refusal | undefined {
    const { dock, site } = this.situation;
    const { battery, home } = site.config.policy;
    const goesHome = proposal.legs.every((leg) => leg.stopId === home?.place);
    const shortage = goesHome ? this.doubt() : this.shortage();
    if (shortage || !battery || goesHome) return shortage;
    const leftM = (this.share() ?? 0) * battery.range_m;
    // With no route, the straight line is the least that it can take.
    const end = proposal.legs.at(-1)?.points.at(-1) as Point;
    const base = dock?.pose ?? site.map.places.get(home?.place ?? "")?.position ?? end;
    const neededM = lengthOf(proposal) + ((dock ? undefined : homeM) ?? distanceM(end, base));
    if (neededM <= leftM) return undefined;
    const need = `the trip${home || dock ? " and the way home need" : " needs"} ${Math.ceil(neededM)} m`;
    return {
      check: "battery",
      reason: `${need}, and the battery has about ${Math.floor(leftM)} m left`,
      remedy: ASK_WHEN_CHARGED,
    };
  }

  private volts(): number | null {
    if (this.situation.motion.status().board.batteryV === undefined) return null;
    return this.samples.toSorted((a, b) => a - b)[Math.floor((this.samples.length - 1) / 2)] ?? null;
  }

  /** By the charger's own word. */
  isCharging(): boolean {
    const { board, trip } = this.situation.motion.status();
    const chargingV = this.situation.site.config.policy.battery?.charging_v ?? Infinity;
    // Motors that brake can raise the voltage too, though not from docking's crawl.
    const isSteady = (trip?.holding ?? true) || this.situation.stagingPose() !== undefined;
    return board.pluggedIn === true || (isSteady && (board.batteryV ?? 0) >= chargingV);
  }

  isDocked(): boolean {
    return !this.saidToBePluggedIn && this.isCharging() && (this.situation.laneM() ?? Infinity) <= ON_DOCK_M;
  }

  /** It leaves a dock by itself, but never a cable. */
  isOnCable(): boolean {
    return this.saidToBePluggedIn || (this.isCharging() && !this.isDocked());
  }

  /** A charger raises the voltage, so on the dock the time counts too. The truth shows as it backs out. */
  private share(): number | null {
    const { dock, site, clock } = this.situation;
    const { battery, dock: terms } = site.config.policy;
    const volts = this.volts();
    if (!battery || volts === null) return null;
    const { atMs = 0, share = null } = (dock && this.charge) ?? {};
    const gained = Math.abs(clock.wallMs() - atMs) / 1000 / terms.charge_s;
    return Math.min(shareAt(volts, battery), share === null ? 1 : share + gained);
  }

  private noteCharger(): void {
    const { recorder, situation } = this;
    const [hadCharge, share] = [this.charge !== undefined, this.share()];
    this.samples = [];
    this.charge = undefined;
    if (hadCharge) return;
    this.hasFailedToCharge = false;
    // With no reading from before, the charge began in an earlier run.
    const earlier = share === null ? recorder.journal.newest("charging") : undefined;
    this.charge = earlier
      ? { atMs: Date.parse(earlier.at), share: earlier.share }
      : { atMs: situation.clock.wallMs(), share };
    if (situation.dock && !earlier) recorder.note(null, { type: "charging", share });
  }
}
