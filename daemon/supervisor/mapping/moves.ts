import type { Permit } from "../../core/contract/permit.ts";
import { type Refusal, refusalOf } from "../../core/contract/refusal.ts";
import type { Verdict } from "../../core/gate/gate.ts";
import type { MappingRequest } from "../../core/gate/mapping.ts";
import type { Moment } from "../../core/gate/snapshot.ts";
import { movedLike } from "../../core/geometry/plane.ts";
import { isWithin } from "../../core/mapping/keyframe.ts";
import type { Area } from "../../core/world/zones.ts";
import type { LidarLink } from "../../lidar/link.ts";
import type { Drawing } from "../../mapping/run.ts";
import type { MotionEvent } from "../../motion/protocol.ts";
import { journalRefusal } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";

/** A larger correction must reach motion before the next permit does. */
const CORRECTION = { m: 0.01, rad: 0.01, takesS: 0.4 };
const PROGRESS_EVERY_S = 1;

/** The permits of a mapping run, and the drawing whose frame the robot drives in. */
export class MappingMoves {
  permit: Permit | undefined;
  /** Whether the last permit was carried out to its end. */
  hasArrived = false;
  /** Why motion did not take it. */
  refusal: Refusal | undefined;
  /** The newest. The robot takes up its frame only between two permits. */
  drawing: Drawing | undefined;
  private adopted: Drawing | undefined;
  private readyAtS = 0;
  private progressAtS = 0;
  /** Counts the changes to the map that are not yet in a drawing. */
  private awaited = 0;

  constructor(
    private readonly services: Services,
    private readonly lidar: LidarLink,
    private readonly file: string,
  ) {}

  get isReady(): boolean {
    const { situation } = this.services;
    const isCurrent = this.adopted && this.adopted === this.drawing && this.awaited === 0;
    return (
      Boolean(isCurrent) && !this.permit && situation.nowS() >= this.readyAtS && !situation.mapUpdates.current
    );
  }

  zones(): Area[] {
    const zones = this.adopted?.marks.filter(({ kind }) => kind === "keepout") ?? [];
    return zones.map(({ name, points }) => ({ id: name, outline: points }));
  }

  take(drawing: Drawing): void {
    // Until this recording's first scan has been read, the correction is for the one before.
    if (drawing.recording !== this.file) return;
    this.drawing = drawing;
    this.adopt();
  }

  /** The robot stands until the drawing with the change has come. */
  async holdFor(change: Promise<Drawing>): Promise<void> {
    this.awaited += 1;
    this.halt();
    try {
      this.take(await change);
    } finally {
      this.awaited -= 1;
    }
  }

  /** It must be ready. */
  drive(request: Omit<MappingRequest, "id">): Refusal | undefined {
    const { gate, situation, newId } = this.services;
    const moment = situation.moment();
    const seen = { grid: (this.adopted as Drawing).grid, zones: this.zones() };
    return this.send(
      gate.authoriseMapping({ ...request, id: newId() }, seen, situation.snapshot(moment)),
      moment,
    );
  }

  leaveDock(armId: string | null): Refusal | undefined {
    const { gate, situation, newId } = this.services;
    const moment = situation.moment();
    const request = situation.dock && ({ ...situation.dock, way: "out", armId, id: newId() } as const);
    return request && this.send(gate.authoriseDocking(request, situation.snapshot(moment)), moment);
  }

  /** Cuts the power, and stays armed. */
  halt(): void {
    if (this.permit) this.services.situation.motion.send({ type: "cancel", atOnce: true });
  }

  tick(): void {
    const { situation, recorder, battery } = this.services;
    if (!this.permit) return;
    if (battery.isOnCable()) this.halt();
    if (situation.nowS() < this.progressAtS) return;
    const { pose, speedMps } = situation.motion.status();
    this.progressAtS = situation.nowS() + PROGRESS_EVERY_S;
    recorder.note(null, { type: "progress", pose, speedMps });
  }

  hear(event: MotionEvent): void {
    const isEnd = event.type === "trip-ended" || event.type === "permit-refused";
    if (!this.permit || !(event.type === "stopped" || (isEnd && event.permitId === this.permit.id))) return;
    this.hasArrived = event.type === "trip-ended" && event.outcome === "completed";
    this.refusal = event.type === "permit-refused" ? refusalOf({ ...event, check: "motion" }) : undefined;
    this.permit = undefined;
    this.services.situation.tripOpen = false;
    this.adopt();
  }

  private send(verdict: Verdict<{ permit: Permit }>, moment: Moment): Refusal | undefined {
    const { situation, recorder, battery } = this.services;
    if (!verdict.granted) return refusalOf(verdict);
    const shortage = battery.shortage();
    if (shortage) return shortage;
    const { permit, checks } = verdict;
    const { docking: _, ...brief } = permit;
    if (!recorder.commit(null, [{ type: "mapping-move", permit: brief, checks, moment }]))
      return journalRefusal(recorder.problem);
    this.permit = permit;
    situation.tripOpen = true;
    situation.motion.send({ type: "drive", permit });
    return undefined;
  }

  private adopt(): void {
    const { drawing, adopted } = this;
    if (this.permit || !drawing || drawing === adopted) return;
    this.adopted = drawing;
    const { tracked, mapped } = drawing.correction;
    const before = adopted
      ? movedLike(adopted.correction.mapped, adopted.correction.tracked, tracked)
      : tracked;
    if (!isWithin(before, mapped, CORRECTION))
      this.readyAtS = this.services.situation.nowS() + CORRECTION.takesS;
    this.lidar.correctMapping(drawing.correction);
  }
}
