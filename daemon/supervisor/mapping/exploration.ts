import type { Refusal } from "../../core/contract/refusal.ts";
import { ATTENDED_WITHIN_S, keepOutWhileMapping } from "../../core/gate/mapping.ts";
import { distanceM, type Point, type Pose } from "../../core/geometry/geometry.ts";
import { wrapRad } from "../../core/geometry/plane.ts";
import type { ExplorationView } from "../../core/messages/mapping.ts";
import type { MappingLink } from "../../mapping/link.ts";
import type { Found } from "../../mapping/run.ts";
import { messageOf } from "../../platform/input-error.ts";
import { plainSentence, sentence } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import type { MappingMoves } from "./moves.ts";

/** For the lidar to record a scan from where the robot has come to rest. */
const SETTLE_S = 0.5;
/** After being held this long, it looks for another way or another goal. */
const HOLD_S = 5;
const TRIES_AT_A_GOAL = 3;
const TRIES_HOME = 10;
/** A person may stand in the only way on, so it waits and looks again before it calls that the end. */
const SECOND_LOOKS = { count: 2, afterS: 8 };
const ARRIVED_M = 0.15;
const MOST_REFUSALS = 5;

/** Frontier by frontier, and then back. Its goals are not known beforehand, so it is no errand, and is never resumed. */
export class Exploration {
  readonly view: ExplorationView;
  private readonly armId: string | null;
  private readonly start: Pose;
  private attendedAtS: number;
  private readonly visited: Point[] = [];
  private obstacles: Point[] = [];
  private refusals = 0;
  private holds = 0;
  private waiting: { isOver(): boolean; wake(): void } | undefined;

  constructor(
    private readonly services: Services,
    private readonly moves: MappingMoves,
    private readonly link: MappingLink,
    by: string,
  ) {
    const { situation, newId } = services;
    const { armId, pose } = situation.motion.status();
    this.view = { id: newId(), by, outcome: "under-way", text: "It is exploring.", leftOut: [] };
    this.armId = armId;
    this.start = situation.stagingPose() ?? pose;
    this.attendedAtS = situation.nowS();
    this.explore().then(
      (text) => this.end("completed", text),
      (error) => this.cutShort(messageOf(error)),
    );
  }

  get isUnderWay(): boolean {
    return this.view.outcome === "under-way";
  }

  attend(): void {
    this.attendedAtS = this.services.situation.nowS();
  }

  cutShort(reason: string): void {
    this.end("cut-short", `The exploration ended early. ${sentence({ reason, remedy: "" })}`);
  }

  tick(): void {
    if (this.services.situation.nowS() - this.attendedAtS > ATTENDED_WITHIN_S)
      this.cutShort("its operator's page or terminal was lost");
    if (this.isUnderWay && this.waiting?.isOver()) this.waiting.wake();
  }

  private end(outcome: ExplorationView["outcome"], text: string): void {
    if (!this.isUnderWay) return;
    Object.assign(this.view, { outcome, text });
    this.moves.halt();
    this.services.recorder.note(null, { type: "mapping", change: text });
  }

  /** It never resolves once the exploration has ended, so nothing after it is done. */
  private until(isOver: () => boolean): Promise<void> {
    return new Promise((wake) => {
      this.waiting = { isOver, wake };
    });
  }

  private sleep(seconds: number): Promise<void> {
    const { situation } = this.services;
    const endS = situation.nowS() + seconds;
    return this.until(() => situation.nowS() >= endS);
  }

  private async explore(): Promise<string> {
    const { situation } = this.services;
    while (situation.stagingPose()) await this.carryOut(() => this.moves.leaveDock(this.armId));
    await this.lookRound();
    await this.visitFrontiers();
    this.view.text = "It is going back to where it began.";
    const isBack = await this.goBack();
    return isBack
      ? "It has seen what it can reach, and is back where it began."
      : "It has seen what it can reach, but found no way back to where it began.";
  }

  private async visitFrontiers(): Promise<void> {
    let [goal, tries, looks]: [Point | undefined, number, number] = [undefined, 0, 0];
    for (;;) {
      const found = await this.search(goal, false);
      if ("leftOut" in found) {
        this.view.leftOut = found.leftOut;
        const mayOpen = this.obstacles.length > 0 || found.leftOut.some(({ why }) => why === "blocked");
        if (!mayOpen || ++looks > SECOND_LOOKS.count) return;
        await this.lookAgain();
        continue;
      }
      goal = found.goal;
      const { holds } = this;
      tries = (await this.drive(found.leg, null)) ? 0 : tries + Math.sign(this.holds - holds);
      if (tries < TRIES_AT_A_GOAL && !this.isAt(goal)) continue;
      this.visited.push(goal);
      [tries, looks] = [0, tries === 0 ? 0 : looks];
    }
  }

  private async goBack(): Promise<boolean> {
    for (let tries = 0; tries < TRIES_HOME; ) {
      const found = await this.search(undefined, true);
      if ("leftOut" in found) await this.lookAgain();
      const hasMoved = "leg" in found && (this.isAt(found.goal) || (await this.drive(found.leg, null)));
      if (hasMoved && this.isAt(found.goal)) return this.turnTo(this.start.heading).then(() => true);
      tries = hasMoved ? 0 : tries + 1;
    }
    return false;
  }

  private isAt(goal: Point): boolean {
    return distanceM(this.services.situation.motion.status().pose, goal) < ARRIVED_M;
  }

  private async lookAgain(): Promise<void> {
    await this.sleep(SECOND_LOOKS.afterS);
    await this.lookRound();
    this.obstacles = [];
  }

  /** The mapper takes its views as the robot turns, and the robot's body may hide a part of each. */
  private async lookRound(): Promise<void> {
    for (let third = 0; third < 3; third += 1)
      await this.turnTo(wrapRad(this.services.situation.motion.status().pose.heading + (2 * Math.PI) / 3));
  }

  private async turnTo(headingRad: number): Promise<void> {
    await this.until(() => this.moves.isReady);
    const { x, y } = this.services.situation.motion.status().pose;
    await this.drive([{ x, y }], headingRad);
  }

  private async search(lastGoal: Point | undefined, isReturning: boolean): Promise<Found> {
    const { situation } = this.services;
    const { visited, obstacles, start: centre } = this;
    await this.sleep(SETTLE_S);
    await this.until(() => !situation.isPaused);
    const keepOut = keepOutWhileMapping([], situation.snapshot(), centre).map(({ outline }) => outline);
    const territory = { centre, withinM: situation.site.config.policy.mapping.within_m, keepOut, obstacles };
    const search = { territory, visited, lastGoal, isReturning };
    const { drawing, found } = await this.link.run(situation.site, "search", search);
    if (this.isUnderWay) this.moves.take(drawing);
    return found;
  }

  private drive(points: Point[], facingRad: number | null): Promise<boolean> {
    const { armId, start: centre } = this;
    const move = { points, facingRad };
    return this.carryOut(() => this.moves.drive({ armId, centre, move, attendedAtS: this.attendedAtS }));
  }

  /** False if the move was refused, held for too long, or called off. */
  private async carryOut(begin: () => Refusal | undefined): Promise<boolean> {
    const { moves } = this;
    const { situation } = this.services;
    await this.until(() => moves.isReady && !situation.isPaused);
    // A stop may have come since that tick.
    const refusal = this.isUnderWay ? begin() : undefined;
    if (refusal) return this.bear(refusal);
    let freeAtS = situation.nowS();
    await this.until(() => {
      const { trip } = situation.motion.status();
      if (!trip?.holding) freeAtS = situation.nowS();
      else if (situation.nowS() - freeAtS > HOLD_S) {
        this.obstacles = trip.blockedBy ?? [];
        this.holds += 1;
        moves.halt();
      }
      return !moves.permit;
    });
    if (moves.refusal) return this.bear(moves.refusal);
    this.refusals = 0;
    if (moves.hasArrived) this.obstacles = [];
    return moves.hasArrived;
  }

  /** The map or the rules may have changed under one route, so only several refusals in a row end it. */
  private async bear(refusal: Refusal): Promise<false> {
    if (++this.refusals >= MOST_REFUSALS) throw new Error(plainSentence(refusal));
    await this.sleep(SETTLE_S);
    return false;
  }
}
