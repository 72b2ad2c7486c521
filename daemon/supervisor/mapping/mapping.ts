import type { Caller } from "../../core/contract/caller.ts";
import type { Refusal } from "../../core/contract/refusal.ts";
import { firstThen, remedyWith } from "../../core/contract/remedy.ts";
import type { HandMove } from "../../core/gate/mapping.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import type { MappingStatus } from "../../core/messages/mapping.ts";
import type { LidarLink } from "../../lidar/link.ts";
import type { MappingLink } from "../../mapping/link.ts";
import type { Drawing, MappingRun, Review } from "../../mapping/run.ts";
import type { MotionEvent } from "../../motion/protocol.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";
import type { Site } from "../../site/site.ts";
import type { Services } from "../services.ts";
import { HandDriving } from "./by-hand.ts";
import { Exploration } from "./exploration.ts";
import { MappingMoves } from "./moves.ts";

const REDRAW_EVERY_S = 1;
/** For the lidar's process to say that it is recording. */
const STARTS_WITHIN_S = 3;

interface Recording {
  moves: MappingMoves;
  hand: HandDriving;
  sinceS: number;
}

function refusal(reason: string, remedy: string): Refusal {
  return { check: "mapping", reason, remedy };
}

/** A map in the making, from its first scan until it is saved or discarded. No errand is driven meanwhile. */
export class Mapping {
  /** It lasts until the robot is next disarmed. The lidar then follows it on the map so far. */
  private recording: Recording | undefined;
  private exploration: Exploration | undefined;
  /** Shown while nothing is being recorded. */
  private last: Drawing | undefined;
  private redrawAtS = 0;
  /** Beginning, ending and saving take turns. */
  private turn: Promise<unknown> = Promise.resolve();
  problem: string | undefined;

  constructor(
    private readonly services: Services,
    private readonly lidar: LidarLink | undefined,
    private readonly link: MappingLink,
  ) {
    services.situation.isMapping = link.hasRun();
    if (link.hasRun()) this.inBackground(() => this.locateOnMapSoFar());
  }

  get isBusy(): boolean {
    return this.recording !== undefined;
  }

  get isDriving(): boolean {
    return this.exploration?.isUnderWay === true;
  }

  status(): MappingStatus | null {
    if (!this.services.situation.isMapping) return null;
    return { isRecording: this.isBusy, exploration: this.exploration?.view ?? null };
  }

  /** The newest. Looking at it keeps it fresh. */
  drawing(): Drawing | undefined {
    const { recording } = this;
    if (recording && this.services.situation.nowS() >= this.redrawAtS) void this.draw(recording);
    return recording?.moves.drawing ?? this.last;
  }

  route(): Point[] {
    return this.recording?.moves.permit?.legs[0]?.points ?? [];
  }

  /** Begins a run, or goes on with the one that is open. Nothing moves. */
  begin({ name }: Caller): Promise<Refusal | undefined> {
    return this.inTurn(async () => {
      const { situation, recorder } = this.services;
      const objection = this.objection();
      if (this.recording || objection || !this.lidar) return objection;
      const wasOpen = situation.isMapping;
      situation.isMapping = true;
      recorder.note(null, { type: "mapping", change: wasOpen ? "It goes on." : "A map is begun.", by: name });
      const file = await this.link.run(situation.site, "beginRecording");
      const later = this.objection();
      if (later) return later;
      const moves = new MappingMoves(this.services, this.lidar, file);
      this.lidar.startMapping(file, situation.motion.status().pose);
      this.recording = { moves, hand: new HandDriving(this.services, moves), sinceS: situation.nowS() };
      this.services.announcer.changed();
      return undefined;
    });
  }

  /** The caller's request is the approval. They must `attend` from then on. */
  async explore(caller: Caller): Promise<Refusal | Exploration> {
    const { situation, recorder } = this.services;
    const wasInterrupted = situation.watchForInterruption(caller.name);
    const objection = await this.begin(caller);
    if (objection) return objection;
    if (!this.recording || wasInterrupted())
      return refusal("the robot was stopped", "Arm it, and try again.");
    if (this.isDriving || this.recording.moves.permit)
      return refusal("the robot is moving", "Wait for it, or end that.");
    recorder.note(null, { type: "mapping", change: "An exploration is approved.", by: caller.name });
    this.exploration = new Exploration(this.services, this.recording.moves, this.link, caller.name);
    return this.exploration;
  }

  attend(id: string, { name }: Caller): MappingStatus["exploration"] {
    const { exploration } = this;
    if (exploration?.view.id !== id || exploration.view.by !== name) return null;
    exploration.attend();
    return exploration.view;
  }

  /** False if no exploration is under way. */
  endExploring(reason: string): boolean {
    const wasDriving = this.isDriving;
    this.exploration?.cutShort(reason);
    return wasDriving;
  }

  driveByHand(move: HandMove | null, seenAtS: number | undefined): Refusal | undefined {
    if (this.isDriving) return refusal("the robot is exploring", "End that first.");
    if (!this.recording) return refusal("the robot is not recording", "Arm it, and go on with the map.");
    return this.recording.hand.hold(move, seenAtS);
  }

  /** A pause, or a change of the rules. The next permit is judged afresh. */
  halt(): void {
    this.recording?.moves.halt();
  }

  mark(mark: Parameters<MappingRun["mark"]>[0]): Promise<void> {
    return this.change(this.link.run(this.openSite(), "mark", mark));
  }

  unmark(name: string): Promise<void> {
    return this.change(this.link.run(this.openSite(), "unmark", name));
  }

  async review(): Promise<Review> {
    const review = await this.link.run(this.openSite(), "review");
    if (!review) throw new InputError("The lidar has recorded nothing yet.");
    return review;
  }

  /** `save` puts the floor plan in force. If it fails, the run stays open. Without it, the map is discarded. */
  close<Saved>({ name }: Caller, save?: (review: Review) => Promise<Saved>): Promise<Saved | undefined> {
    return this.inTurn(async () => {
      const { situation, recorder } = this.services;
      this.openSite();
      if (this.isDriving || this.recording?.moves.permit)
        throw new InputError("The robot is moving. Let it come to rest first.");
      // A map that cannot be drawn can still be discarded.
      const drawn = await this.endRecording().catch((error) => save && Promise.reject(error));
      const saved = save && (await save(drawn ?? (await this.review())));
      await this.link.run(situation.site, "close");
      situation.isMapping = false;
      situation.mapSoFar = undefined;
      this.last = undefined;
      this.exploration = undefined;
      this.problem = undefined;
      this.lidar?.useFloorPlan(situation.lidarGrid ?? null);
      recorder.note(null, {
        type: "mapping",
        change: `The map is ${save ? "saved" : "discarded"}.`,
        by: name,
      });
      return saved;
    });
  }

  tick(): void {
    const { recording } = this;
    if (!recording) return;
    const { situation } = this.services;
    const state = situation.nowS() - recording.sinceS > STARTS_WITHIN_S && this.lidar?.view().state;
    if (state && !["mapping", "blind", "lost"].includes(state)) {
      const detail = "The lidar has ceased to record.";
      situation.motion.send({
        type: "stop",
        stop: { cause: "mapping", detail, ...firstThen("Check the lidar", "arm") },
      });
    }
    if (!recording.moves.drawing) this.drawing();
    recording.moves.tick();
    this.exploration?.tick();
  }

  hear(event: MotionEvent): void {
    this.recording?.moves.hear(event);
    if (event.type !== "stopped" || !this.recording) return;
    this.exploration?.cutShort(`the robot was stopped. ${event.stop.detail}`);
    this.inBackground(() => this.endRecording());
  }

  private objection(): Refusal | undefined {
    const { situation, errands } = this.services;
    const { state, poseTrusted } = situation.motion.status();
    if (!this.lidar) return refusal("making a map needs a lidar", "Add one under `lidar` in the config.");
    if (situation.site.config.inputs.position)
      return refusal(
        "the robot takes its position from another source",
        "Remove inputs.position from the config.",
      );
    if (state === "disarmed" || !poseTrusted)
      return {
        ...refusal("the robot is disarmed", ""),
        ...remedyWith("arm", "Arm it first.", (command) => `Run ${command}.`),
      };
    if (errands.in("active", "queued").length > 0)
      return refusal("the robot has trips to make", "Wait for them, or cancel them.");
    const { state: lidarState, detail } = this.lidar.view();
    const isPlaced = ["mapping", situation.lidarGrid ? "tracking" : "watching"].includes(lidarState);
    if (!isPlaced)
      return refusal(`the lidar is not ready. ${detail.replace(/\.$/, "")}`, "Try again in a moment.");
    return situation.mapUpdates.refusal();
  }

  private openSite(): Site {
    const { situation } = this.services;
    if (!situation.isMapping) throw new InputError("No map is being made.");
    return situation.site;
  }

  private async change(drawn: Promise<Drawing>): Promise<void> {
    if (this.recording) await this.recording.moves.holdFor(drawn);
    else this.last = await drawn;
  }

  private async draw(recording: Recording): Promise<void> {
    const { situation } = this.services;
    this.redrawAtS = Infinity;
    try {
      const drawing = await this.link.run(situation.site, "draw");
      if (this.recording === recording && drawing) recording.moves.take(drawing);
      this.problem = undefined;
    } catch (error) {
      this.problem = messageOf(error);
      this.exploration?.cutShort(this.problem);
    }
    this.redrawAtS = situation.nowS() + REDRAW_EVERY_S;
  }

  private async endRecording(): Promise<Review | undefined> {
    const { recording } = this;
    if (!recording) return undefined;
    this.recording = undefined;
    this.last = recording.moves.drawing ?? this.last;
    try {
      const review = await this.locateOnMapSoFar();
      if (review) recording.moves.take(review.drawing);
      return review;
    } finally {
      this.lidar?.endMapping();
      this.services.announcer.changed();
    }
  }

  private async locateOnMapSoFar(): Promise<Review | undefined> {
    const { situation } = this.services;
    const review = await this.link.run(situation.site, "review");
    [situation.mapSoFar, this.last] = [review?.lidarGrid, review?.drawing];
    this.lidar?.useFloorPlan(situation.lidarGrid ?? null);
    return review;
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => {});
    this.services.situation.mapSoFarReady = this.turn;
    return result;
  }

  private inBackground(work: () => Promise<unknown>): void {
    this.inTurn(work).catch((error) => {
      this.problem = messageOf(error);
    });
  }
}
