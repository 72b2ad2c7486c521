import type { Assessor } from "../assess/assessor.ts";
import { InputError } from "../config/input-error.ts";
import { changesNeedingRestart, type Site } from "../config/site.ts";
import type { Input } from "../core/control/inputs.ts";
import { operatorStop } from "../core/control/stop.ts";
import type { Snapshot } from "../core/gate/snapshot.ts";
import type { Pose } from "../core/world/geometry.ts";
import type { Refusal } from "../journal/entries.ts";
import { instructionIdOf } from "../journal/explain.ts";
import type { Journal } from "../journal/journal.ts";
import type { MotionLink } from "../motion/link.ts";
import type { MotionEvent } from "../motion/protocol.ts";
import { Approvals, type PlantedFaults } from "./approvals.ts";
import type { Clock } from "./clock.ts";
import { viewOf } from "./drafting.ts";
import { recordedEnding, stopsLeft } from "./history.ts";
import { type AskRequest, Instructions } from "./instructions.ts";
import { ModelWatch } from "./model-watch.ts";
import { Recorder } from "./recorder.ts";
import { type Ending, journalRefusal, type Reply, refused } from "./replies.ts";
import { Situation } from "./situation.ts";
import { recoverySteps, type Status } from "./status.ts";
import { Trips } from "./trips.ts";

/** How often the owner must call `tick`. */
export const TICK_S: number = 0.05;

export interface SupervisorParts {
  site: Site;
  clock: Clock;
  assessor: Assessor;
  journal: Journal;
  motion: MotionLink;
  /** Unique across restarts, and without a full stop. */
  newId(): string;
  version: string;
  faults?: PlantedFaults;
}

export type Arming = { armed: true; pose: Pose } | { armed: false; refusal: Refusal };

/** What a change did to the trip under way. */
export interface Effect {
  trip: "none" | "carries-on" | "stopped";
  refusal?: Refusal;
}

/** Everything that an operator can do. It owns no timer, file or process, so it also runs on a virtual clock. */
export class Supervisor {
  private readonly situation: Situation;
  private readonly recorder: Recorder;
  private readonly trips: Trips;
  private readonly approvals: Approvals;
  private readonly instructions: Instructions;
  private readonly modelWatch: ModelWatch;
  private readonly armings = new Map<string, (arming: Arming) => void>();
  private readonly endings = new Map<string, { promise: Promise<Ending>; resolve(ending: Ending): void }>();

  constructor(private readonly parts: SupervisorParts) {
    const { site, clock, motion, assessor, journal, faults = {} } = parts;
    const onEnd = (ending: Ending): void => {
      this.endings.get(ending.id)?.resolve(ending);
      this.endings.delete(ending.id);
    };
    this.situation = new Situation(site, clock, motion, assessor);
    this.recorder = new Recorder(journal, this.situation, (problem) => this.stopForJournal(problem));
    this.trips = new Trips(this.situation, this.recorder, faults.switchedOff ?? [], onEnd);
    this.approvals = new Approvals(this.situation, this.recorder, this.trips, faults, onEnd);
    this.instructions = new Instructions(this.situation, this.recorder, this.approvals, parts.newId);
    this.modelWatch = new ModelWatch(this.situation, this.recorder);

    for (const placeId of journal.unavailablePlaces()) this.situation.unavailable.add(placeId);
    this.recorder.noteSite();
    this.trips.recover();
    this.recorder.note(null, { type: "started", version: parts.version });
    this.modelWatch.tick();
    motion.subscribe((event) => this.hear(event));
  }

  tick(): void {
    this.modelWatch.tick();
    this.trips.tick();
    this.approvals.tick();
    this.recorder.tick(!this.trips.active && !this.approvals.pending);
  }

  async arm(pose?: Pose): Promise<Arming> {
    const { motion, newId } = this.parts;
    if (!this.recorder.catchUp()) return { armed: false, refusal: journalRefusal(this.recorder.problem) };
    const armId = newId();
    return new Promise((resolve) => {
      this.armings.set(armId, resolve);
      motion.send({ type: "arm", armId, pose });
    });
  }

  ask(request: AskRequest): Promise<Reply> {
    return this.instructions.ask(request);
  }

  approve(proposalId: string): Promise<Reply> {
    return this.approvals.approve(proposalId);
  }

  decline(proposalId: string): void {
    if (this.approvals.pending?.proposal.id === proposalId) this.approvals.withdraw("it was declined");
  }

  async resume(approve = false): Promise<Reply> {
    if (this.trips.interrupted) return this.instructions.resume(this.trips.interrupted, approve);
    return refused(null, {
      check: "resume",
      reason: "no trip was cut short",
      remedy: "Give a new instruction.",
    });
  }

  /** Resolves when the instruction's trip has ended, or can no longer start. */
  async ending(proposalId: string): Promise<Ending> {
    const id = instructionIdOf(proposalId);
    const open = [this.trips.active?.instructionId, this.approvals.pending?.errand.instructionId];
    if (!open.includes(id)) return recordedEnding(this.parts.journal, id);
    const known = this.endings.get(id);
    if (known) return known.promise;
    let resolve: (ending: Ending) => void = () => {};
    const promise = new Promise<Ending>((resolver) => {
      resolve = resolver;
    });
    this.endings.set(id, { promise, resolve });
    return promise;
  }

  stop(detail: string): void {
    this.parts.motion.send({ type: "stop", stop: operatorStop(detail) });
    this.instructions.interrupt();
  }

  /** Ends the trip and drops whatever waits to become one. The robot stays armed. */
  async cancel(): Promise<{ cancelled: boolean }> {
    const trip = this.trips.active;
    if (trip) this.parts.motion.send({ type: "cancel" });
    const beingRead = this.instructions.interrupt();
    const withdrawn = this.approvals.withdraw("it was cancelled");
    if (trip) await this.ending(trip.instructionId);
    return { cancelled: Boolean(trip || withdrawn || beingRead) };
  }

  feed(input: Input): void {
    if (!this.situation.site.config.inputs[input.source]) {
      throw new InputError(
        `The config does not list "${input.source}" under inputs, so it would be ignored.`,
      );
    }
    this.parts.motion.send({ type: "input", input });
  }

  setAvailability(placeId: string, available: boolean): Effect {
    const { site, unavailable } = this.situation;
    if (!site.map.places.has(placeId) && !unavailable.has(placeId)) {
      throw new InputError(`The map has no room or object with the id "${placeId}".`);
    }
    if (available) unavailable.delete(placeId);
    else unavailable.add(placeId);
    this.recorder.note(null, { type: "availability", placeId, available });
    return this.revalidate();
  }

  /** Puts a new map, policy or calibration date in force. It changes all of it or nothing. */
  reload(site: Site): Effect & { changed: string[] } {
    const old = this.situation.site;
    const fixed = changesNeedingRestart(old.config, site.config);
    if (fixed.length > 0)
      throw new InputError(`A change to ${fixed.join(", ")} needs a restart. Nothing was reloaded.`);
    const sections = ["policy", "decision", "calibration", "journal"] as const;
    const changed: string[] = sections.filter(
      (key) => JSON.stringify(old.config[key]) !== JSON.stringify(site.config[key]),
    );
    const sameMap = old.map.id === site.map.id;
    if (!sameMap) {
      changed.unshift("map");
      this.instructions.dropQuestion();
    }
    this.situation.site = sameMap ? { ...site, map: old.map } : site;
    this.recorder.noteSite();
    this.recorder.note(null, { type: "reloaded", changed });
    return { changed, ...this.revalidate() };
  }

  /** What the gate would judge a proposal against now. */
  snapshot(): Snapshot {
    return this.situation.snapshot();
  }

  status(): Status {
    const { site, motion, assessor } = this.situation;
    const { pose, poseTrusted, speedMps, topSpeedMps, stopUnconfirmed, board, inputs, trip } =
      motion.status();
    const moment = this.situation.moment();
    const { active, interrupted, latch } = this.trips;
    const facts: Omit<Status, "recovery"> = {
      ready: this.modelWatch.hasSettled,
      state: moment.motion.state,
      pose,
      poseTrusted,
      speedMps,
      topSpeedMps,
      stop: latch ?? null,
      stopUnconfirmed,
      trip: active
        ? { id: active.permit.id, remaining: stopsLeft(active), holding: trip?.holding ?? false }
        : null,
      resumable: interrupted && !active ? stopsLeft(interrupted) : [],
      proposal: this.approvals.pending ? viewOf(this.approvals.pending.proposal, site, moment) : null,
      question: this.instructions.question()?.text ?? null,
      unavailable: moment.unavailable,
      model: assessor.model(),
      board,
      inputs,
      journalProblem: this.recorder.problem ?? null,
      mapId: site.map.id,
      configId: site.configId,
    };
    return { ...facts, recovery: recoverySteps(facts) };
  }

  /** Call after motion has closed. Gives what kept the last entries out of the journal, if anything did. */
  finish(): string | undefined {
    this.instructions.interrupt();
    this.approvals.withdraw("the daemon shut down");
    this.recorder.catchUp();
    return this.recorder.problem;
  }

  private revalidate(): Effect {
    if (!this.trips.active) return { trip: "none" };
    const refusal = this.trips.revalidate();
    return refusal ? { trip: "stopped", refusal } : { trip: "carries-on" };
  }

  private hear(event: MotionEvent): void {
    if (event.type === "status") return;
    this.trips.hear(event);
    if (event.type === "stopped") {
      this.instructions.interrupt();
      this.approvals.withdraw("the robot was stopped");
    } else if (event.type === "arm-refused") {
      this.answerArming(event.armId, {
        armed: false,
        refusal: { check: "motion", reason: event.reason, remedy: event.remedy },
      });
    } else if (event.type === "armed") {
      // An arming that could not be journalled is already being undone.
      const { problem } = this.recorder;
      this.answerArming(
        event.armId,
        problem ? { armed: false, refusal: journalRefusal(problem) } : { armed: true, pose: event.pose },
      );
    }
  }

  private answerArming(armId: string, arming: Arming): void {
    this.armings.get(armId)?.(arming);
    this.armings.delete(armId);
  }

  private stopForJournal(problem: string): void {
    const { motion } = this.parts;
    const { check, reason, remedy } = journalRefusal(problem);
    if (motion.status().state !== "disarmed")
      motion.send({ type: "stop", stop: { cause: check, detail: reason, remedy } });
  }
}
