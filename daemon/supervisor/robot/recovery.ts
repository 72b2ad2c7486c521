import { ROBOT } from "../../core/contract/caller.ts";
import { motionProblem } from "../../core/gate/snapshot.ts";
import type { LidarLink } from "../../lidar/link.ts";
import { journalRefusal, plainSentence } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import type { Armings } from "./arming.ts";

/** How long a fault may last, and how long the daemon may have been down for its errands to go on. */
export const PATIENCE_S: number = 600;
/** All must be well for this long before it gives its warning, and then for the warning's time too. */
const STEADY_S = 2;
const WARNING_S = 5;
const HOUR_MS = 3_600_000;

interface Wait {
  sinceS: number;
  wellSinceS: number;
  next: "warn" | "arm" | "hear";
}

/** Arms the robot again after a passing fault. The errands stay as they are meanwhile, and pass the gate afresh. */
export class Recovery {
  private wait: Wait | undefined;

  constructor(
    private readonly services: Services,
    private readonly armings: Armings,
    private readonly lidar: LidarLink | undefined,
    /** Ends or suspends the errands, as any other stop does. */
    private readonly setAside: () => void,
  ) {}

  /** After a stop, and at a start. */
  consider(): void {
    const { situation, announcer, errands } = this.services;
    if (!this.mayRecover() || this.wait) return;
    const nowS = situation.nowS();
    this.set({ sinceS: nowS, wellSinceS: nowS, next: "warn" });
    for (const errand of errands.in("active"))
      announcer.tell(
        errand,
        "recovering",
        "A fault has stopped the robot. It will go on by itself if it can.",
      );
  }

  armed(): void {
    this.set(undefined);
  }

  tick(): void {
    const { wait } = this;
    if (!wait || wait.next === "hear") return;
    const nowS = this.services.situation.nowS();
    if (nowS - wait.sinceS > PATIENCE_S) this.giveUp("the fault has not passed");
    else if (this.mayRecover()) this.proceed(wait, nowS);
    if (!this.wait) this.setAside();
  }

  private proceed(wait: Wait, nowS: number): void {
    const { announcer, errands, situation } = this.services;
    if (!this.isWell()) Object.assign(wait, { wellSinceS: nowS, next: "warn" });
    else if (wait.next === "arm" && nowS >= wait.wellSinceS + STEADY_S + WARNING_S) void this.attempt(wait);
    else if (wait.next === "warn" && nowS >= wait.wellSinceS + STEADY_S) {
      Object.assign(wait, { wellSinceS: nowS - STEADY_S, next: "arm" });
      const [errand = { id: null, requester: ROBOT }] = errands.in("active");
      const then = situation.isPaused ? "stay paused" : "may then move";
      announcer.tell(errand, "recovering", `The robot will arm itself in ${WARNING_S} seconds, and ${then}.`);
    }
  }

  private async attempt(wait: Wait): Promise<void> {
    const { recorder, situation } = this.services;
    wait.next = "hear";
    // The count must be on disk first, or a daemon that crashes as it sets off would try for ever.
    const isCounted = recorder.commit(null, [{ type: "recovery", cause: this.armings.latch?.cause ?? "" }]);
    const refusal = isCounted ? await this.armings.armAgain() : journalRefusal(recorder.problem);
    if (!refusal || this.wait !== wait) return;
    Object.assign(wait, { wellSinceS: situation.nowS(), next: "warn" });
    if (isCounted && this.hasAttemptsLeft()) return;
    this.giveUp(plainSentence({ ...refusal, advice: "" }).replace(/\.$/, ""));
    this.setAside();
  }

  /** If not, it ends the wait, and tells the operators unless a person stopped it. */
  private mayRecover(): boolean {
    const { situation } = this.services;
    const { config, map } = situation.site;
    const lasting =
      config.policy.recovery.attempts > 0 && !situation.isMapping ? this.armings.lastingCauses() : undefined;
    if (!lasting || ["operator", "never-armed", "recovery-failed"].some((cause) => lasting.includes(cause)))
      this.set(undefined);
    else if (lasting.length > 0) this.giveUp(`this is no passing fault (${lasting.join(", ")})`);
    else if (!this.lidar || !map.lidarGrid)
      this.giveUp("it has no lidar and floor plan to confirm where it is");
    else if (this.lidar.view().state === "lost") this.giveUp("it is not sure where it is");
    else if (this.wait?.next !== "hear" && !this.hasAttemptsLeft())
      this.giveUp(`it has used all of this hour's attempts (${config.policy.recovery.attempts})`);
    else return true;
    return false;
  }

  private hasAttemptsLeft(): boolean {
    const { situation, recorder } = this.services;
    const { attempts } = situation.site.config.policy.recovery;
    const isRecent = ({ at }: { at: string }): boolean =>
      Math.abs(situation.clock.wallMs() - Date.parse(at)) < HOUR_MS;
    return (
      [...recorder.journal.rows({ type: "recovery", last: attempts })].filter(isRecent).length < attempts
    );
  }

  private isWell(): boolean {
    const { situation } = this.services;
    const moment = situation.moment();
    const isReady =
      moment.modelId !== null && !situation.mapUpdates.current && !situation.motion.status().stopUnconfirmed;
    // A lidar that has yet to find the robot gives no position, and only the arming has it look.
    const isAwaited = (source: string): boolean =>
      source !== "position" || situation.site.config.inputs.position !== undefined;
    const hasInputs = moment.motion.inputs.every(
      ({ source, problem }) => problem === null || !isAwaited(source),
    );
    return isReady && !motionProblem(moment) && hasInputs && this.lidar?.view().state !== "blind";
  }

  private giveUp(reason: string): void {
    const { recorder, announcer } = this.services;
    const detail = this.armings.latch?.detail.replace(/\.$/, "");
    this.set(undefined);
    this.armings.causes.add("recovery-failed");
    recorder.note(null, { type: "recovery-failed", reason });
    const text = `The robot needs an operator. It stopped: ${detail}. It cannot go on by itself: ${reason}.`;
    announcer.tell({ id: null, requester: ROBOT }, "help", text);
  }

  private set(wait: Wait | undefined): void {
    this.wait = wait;
    this.services.situation.isRecovering = wait !== undefined;
  }
}
