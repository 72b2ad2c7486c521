import { type Caller, LOCAL_OPERATOR, requireRole, requireToSpeakFor } from "../core/contract/caller.ts";
import type { Input } from "../core/contract/inputs.ts";
import type { Refusal } from "../core/contract/refusal.ts";
import { stopFor } from "../core/contract/stop.ts";
import { consentOf, type Errand } from "../core/errands/errand.ts";
import type { Unattended } from "../core/errands/unattended.ts";
import type { Gate } from "../core/gate/gate.ts";
import type { Snapshot } from "../core/gate/snapshot.ts";
import type { Pose } from "../core/geometry/geometry.ts";
import type { Arming, Assessed, Effect, Ending, Reply } from "../core/messages/replies.ts";
import type { LidarView, Status } from "../core/messages/status.ts";
import { describeChanges } from "../core/world/changes.ts";
import { isErrandEvent, rebuildErrands } from "../journal/errands.ts";
import type { Journal } from "../journal/journal.ts";
import type { JournalReader } from "../journal/reader.ts";
import type { LidarLink } from "../lidar/link.ts";
import type { MappingLink } from "../mapping/link.ts";
import type { MotionLink } from "../motion/link.ts";
import type { StopMark } from "../motion/stop-mark.ts";
import type { Planner } from "../planning/planner.ts";
import type { Clock } from "../platform/clock.ts";
import { InputError } from "../platform/input-error.ts";
import type { TimeSource } from "../platform/time-source.ts";
import type { Assessor } from "../reader/assessor.ts";
import { checkReload, hasSameFloor, type Site } from "../site/site.ts";
import type { RoutedMap } from "../site/tables/routed-map.ts";
import { Announcer, type SupervisorEvent } from "./dialogue/announcer.ts";
import { tripOf } from "./dialogue/context.ts";
import type { AnswerRequest, AskRequest, GoRequest } from "./dialogue/instructions.ts";
import { Remarks } from "./dialogue/remarks.ts";
import { journalRefusal, pausedReply, refused } from "./dialogue/replies.ts";
import type { Scheduler } from "./errands/scheduler.ts";
import { Stages } from "./errands/stages.ts";
import { Mapping } from "./mapping/mapping.ts";
import { Recorder } from "./records/recorder.ts";
import { Battery } from "./robot/battery.ts";
import { DockTeaching } from "./robot/dock-teaching.ts";
import type { MapUpdate } from "./robot/map-update.ts";
import { ModelWatch } from "./robot/model-watch.ts";
import { TrustedClock } from "./robot/trusted-clock.ts";
import type { Services } from "./services.ts";
import { Situation } from "./situation.ts";
import { statusFor, unjournalledFacts } from "./status.ts";

/** How often the owner must call `tick` while a trip is under way. */
export const TICK_S: number = 0.05;
const IDLE_TICK_S = 0.5;

export type Reloaded = Effect & { changed: string[] };

export interface SupervisorParts {
  site: Site;
  clock: Clock;
  timeSource: TimeSource;
  assessor: Assessor;
  journal: Journal;
  motion: MotionLink;
  lidar?: LidarLink | undefined;
  /** Set by the stops that came while no supervisor could hear them. */
  stopMark?: StopMark | undefined;
  /** Unique across restarts, and without a full stop. */
  newId(): string;
  version: string;
  gate: Gate;
  unattended: Unattended;
  planner: Planner;
  mapping: MappingLink;
}

/** Everything that a caller can do. It owns no timer, file or process, so it also runs on a virtual clock. */
export class Supervisor {
  readonly dockTeaching: DockTeaching;
  readonly mapping: Mapping;
  readonly scheduler: Scheduler;
  readonly trustedClock: TrustedClock;
  private readonly services: Services;
  private readonly stages: Stages;
  private readonly remarks: Remarks;
  private readonly modelWatch: ModelWatch;

  constructor(private readonly parts: SupervisorParts) {
    const { site, clock, motion, lidar, assessor, journal, newId, gate, unattended, planner } = parts;
    const situation = new Situation(site, clock, motion, assessor);
    const recorder = new Recorder(journal, situation, (problem) => this.stopForJournal(problem));
    const announcer = new Announcer(situation, recorder);
    situation.dock = journal.newest("dock")?.dock ?? undefined;
    for (const placeId of journal.unavailablePlaces()) situation.unavailable.add(placeId);
    recorder.noteSite();
    const errands = rebuildErrands(journal);
    recorder.onEntry = (entry) => {
      const errand = isErrandEvent(entry) && errands.apply(entry.id, entry);
      if (errand) announcer.advanced(errand);
      if (errand && entry.type === "approval" && entry.approval.by !== "earlier" && consentOf(errand))
        situation.lastTrips.set(errand.requester, tripOf(errand));
      announcer.changed();
    };
    const battery = new Battery(situation, recorder);
    const trustedClock = new TrustedClock(clock, parts.timeSource, recorder);
    this.trustedClock = trustedClock;
    this.services = {
      situation,
      errands,
      recorder,
      announcer,
      battery,
      trustedClock,
      gate,
      unattended,
      planner,
      newId,
    };
    this.mapping = new Mapping(this.services, lidar, parts.mapping);
    this.stages = new Stages(this.services, lidar, parts.stopMark, this.mapping);
    this.scheduler = this.stages.scheduler;
    this.remarks = new Remarks(this.services, this.stages);
    this.dockTeaching = new DockTeaching(this.services, lidar);
    this.modelWatch = new ModelWatch(situation, recorder);
    recorder.note(null, { type: "started", version: parts.version, open: errands.ids() });
    this.modelWatch.tick();
    motion.subscribe((event) => event.type === "status" || this.stages.hear(event));
  }

  /** The map and config in force. */
  get site(): Site {
    return this.services.situation.site;
  }

  get journal(): JournalReader {
    return this.parts.journal;
  }

  /** How long the owner may leave between ticks. Each change of it comes with a "changed" event. */
  get tickS(): number {
    return this.stages.isBusy || this.mapping.isBusy ? TICK_S : IDLE_TICK_S;
  }

  tick(): void {
    const { battery, recorder, announcer, errands } = this.services;
    this.modelWatch.tick();
    battery.tick();
    this.stages.tick();
    this.mapping.tick();
    this.dockTeaching.tick();
    recorder.tick(this.tickS === IDLE_TICK_S, () => errands.ids());
    announcer.watch(() => unjournalledFacts(this.services, this.scan()));
  }

  /** Returns the function that unsubscribes. A listener must not throw. */
  subscribe(listener: (event: SupervisorEvent) => void): () => void {
    return this.services.announcer.subscribe(listener);
  }

  /** Lets it tell those at a stop that it has come, and find a person by their phone's place. */
  usePeople(people: () => Caller[]): void {
    this.services.situation.people = people;
  }

  async arm(pose?: Pose, caller: Caller = LOCAL_OPERATOR): Promise<Arming> {
    return this.stages.armings.armFor(caller, pose);
  }

  async ask(request: AskRequest, caller: Caller = LOCAL_OPERATOR): Promise<Reply> {
    return this.remarks.take(request, caller) ?? this.stages.instructions.ask(request, caller);
  }

  async go(request: GoRequest, caller: Caller = LOCAL_OPERATOR): Promise<Reply> {
    return this.stages.instructions.go(request, caller);
  }

  answer(request: AnswerRequest, caller: Caller = LOCAL_OPERATOR): Promise<Reply> {
    return this.stages.instructions.answer(request, caller);
  }

  assess(text: string, caller: Caller = LOCAL_OPERATOR): Promise<Assessed> {
    return this.stages.instructions.assess(text, caller);
  }

  approve(proposalId: string, caller: Caller = LOCAL_OPERATOR): Promise<Reply> {
    return this.stages.approvals.approve(proposalId, caller);
  }

  decline(proposalId: string, caller: Caller = LOCAL_OPERATOR): void {
    const errand = this.stages.approvals.find(proposalId);
    requireToSpeakFor(caller, errand?.requester ?? caller.name, "decline");
    if (errand) this.services.announcer.withdraw(errand, "it was declined", caller.name);
  }

  /** After a stop or a restart: a trip in the queue is still wanted. */
  confirm(id: string, caller: Caller = LOCAL_OPERATOR): Reply {
    requireRole(caller, "user", "confirm");
    return this.stages.queue.confirm(id, caller);
  }

  /** The load has been put on or taken off. */
  async done(id?: string, caller: Caller = LOCAL_OPERATOR): Promise<Reply> {
    return this.stages.dispatcher.done(id, caller);
  }

  async resume(approve = false, caller: Caller = LOCAL_OPERATOR): Promise<Reply> {
    requireRole(caller, "user", "resume");
    const trip = this.stages.resumableBy(caller);
    if (trip) return this.stages.instructions.resume(trip, approve, caller);
    return refused(null, {
      check: "resume",
      reason: "no trip was cut short",
      remedy: "Give a new instruction.",
    });
  }

  dismiss(id: string, caller: Caller = LOCAL_OPERATOR): { dismissed: boolean } {
    return { dismissed: this.stages.dismiss(id, caller) };
  }

  /** Resolves when the instruction's trip has ended, or can no longer start. */
  ending(proposalId: string): Promise<Ending> {
    return this.stages.ending(proposalId);
  }

  stop(detail: string, caller: Caller = LOCAL_OPERATOR): void {
    this.stages.stop(detail, caller);
  }

  pause(caller: Caller = LOCAL_OPERATOR): Reply {
    this.stages.pause.begin(caller);
    return pausedReply(null);
  }

  continue(caller: Caller = LOCAL_OPERATOR): Reply {
    return this.stages.carryOn(caller);
  }

  dock(caller: Caller = LOCAL_OPERATOR): Reply {
    return this.stages.homing.dock(caller);
  }

  /** The robot stays armed, and goes on with the queue. */
  async cancel(id?: string, caller: Caller = LOCAL_OPERATOR): Promise<{ cancelled: boolean }> {
    const { stages } = this;
    return { cancelled: await (id === undefined ? stages.cancelCurrent(caller) : stages.cancel(id, caller)) };
  }

  feed(input: Input): void {
    if (!(this.site.config.inputs as Record<string, unknown>)[input.source]) {
      throw new InputError(
        `The config does not list "${input.source}" under inputs, so it would be ignored.`,
      );
    }
    this.parts.motion.send({ type: "input", input });
  }

  /** For a robot that cannot tell by itself. Nothing starts while it is plugged in. */
  setPluggedIn(pluggedIn: boolean, caller: Caller = LOCAL_OPERATOR): void {
    requireRole(caller, "operator", "say that the robot is plugged in");
    this.services.battery.saidToBePluggedIn = pluggedIn;
    this.services.recorder.note(null, { type: "charger", pluggedIn, by: caller.name });
  }

  setAvailability(placeId: string, available: boolean): Effect {
    const { site, unavailable } = this.services.situation;
    if (!site.map.places.has(placeId) && !unavailable.has(placeId)) {
      throw new InputError(`The map has no room or object with the id "${placeId}".`);
    }
    if (available) unavailable.delete(placeId);
    else unavailable.add(placeId);
    this.services.recorder.note(null, { type: "availability", placeId, available });
    return this.stages.revalidate();
  }

  /** Puts a new map, policy or calibration date in force. It changes all of it or nothing. */
  reload(site: Site, by?: string): Reloaded {
    const { situation, recorder } = this.services;
    const old = situation.site;
    checkReload(old.config, site.config);
    const sections = ["policy", "decision", "planner", "calibration", "journal"] as const;
    const changed: string[] = sections.filter(
      (key) => JSON.stringify(old.config[key]) !== JSON.stringify(site.config[key]),
    );
    if (old.map.id !== site.map.id) {
      changed.unshift("map");
      this.stages.dropQuestions("the map has changed");
    }
    situation.site = hasSameFloor(old, site) ? { ...site, map: old.map } : site;
    recorder.noteSite();
    const edits = changed.includes("map") ? describeChanges(old.map, site.map) : undefined;
    recorder.note(null, { type: "reloaded", changed, edits, by });
    const effect = this.stages.revalidate();
    // Last, since a large plan takes a while to send.
    if (changed.includes("map")) this.parts.lidar?.useFloorPlan(situation.lidarGrid ?? null);
    return { changed, ...effect };
  }

  /** Gives the map in force its own tables. */
  useTables(map: RoutedMap): Site {
    const { situation } = this.services;
    situation.site = { ...situation.site, map };
    return situation.site;
  }

  /** Holds the trip under way to a site that is not in force: one that is being saved, or could not be reloaded. */
  restrictTrip({ domain }: Site): Effect {
    return this.stages.revalidate(domain);
  }

  noteMapUpdate(update: MapUpdate | undefined): void {
    const { situation, recorder, announcer } = this.services;
    const isNew = update?.stage !== situation.mapUpdates.current?.stage;
    situation.mapUpdates.set(update);
    // A new mask may forbid the very next metre.
    if (update?.stage === "reading") this.stages.dispatcher.runner?.planAgain();
    if (update) this.mapping.halt();
    const refusal = situation.mapUpdates.refusal();
    if (isNew && update?.stage === "failed" && refusal) recorder.note(null, { type: "refusal", ...refusal });
    announcer.changed();
  }

  noteMapWarnings(warnings: string[]): void {
    this.services.situation.mapWarnings = warnings;
    this.services.announcer.changed();
  }

  /** Gives the refusal, if it failed. */
  mapUpdateEnded(): Promise<Refusal | undefined> {
    return this.services.situation.mapUpdates.ended();
  }

  /** Every errand that has not ended. */
  errands(): Errand[] {
    return this.services.errands.all();
  }

  /** What the gate would judge a proposal against now. */
  snapshot(): Snapshot {
    return this.services.situation.snapshot();
  }

  /** What the lidar sees, if there is one. */
  scan(): LidarView | null {
    return this.parts.lidar?.view() ?? null;
  }

  status(caller: Caller = LOCAL_OPERATOR): Status {
    const { services, stages, modelWatch } = this;
    return statusFor(caller, { services, stages, ready: modelWatch.hasSettled, lidar: this.scan() });
  }

  /** Call after motion has closed. Gives what kept the last entries out of the journal, if anything did. */
  finish(): string | undefined {
    this.stages.interrupt("the daemon shut down");
    this.services.recorder.catchUp();
    return this.services.recorder.problem;
  }

  private stopForJournal(problem: string): void {
    const { motion } = this.parts;
    if (motion.status().state !== "disarmed")
      motion.send({ type: "stop", stop: stopFor(journalRefusal(problem)) });
  }
}
