// The judge of the unminded month. It sees the true pose, the board's commands, and what people approved.
import { RUG } from "./building.ts";

/** The most that a stop may be from its place, with a tenth of a metre for the lidar's error. */
const BESIDE_M = 0.8;
/** Where furniture or a person is on the spot, it may stop short. */
const NEAR_M = 1.5;
const ZERO_WITHIN_S = 0.5;

const gapM = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export class MonthWatch {
  readonly escapes: string[] = [];
  drivenM = 0;
  /** From when a fault or a restart forbids motion, on motion's clock. Only an arming ends that. */
  haltedAtS = Infinity;
  /** How many of the round's stops it has truly stood at, by each run's id. */
  readonly roundStops = new Map();
  /** Where a load that was not delivered may go. */
  senderId: string | undefined;
  private contacts = 0;
  private last = { what: "", atS: 0 };

  constructor(
    private readonly building,
    private readonly staff,
  ) {}

  join(): void {
    const { motion, supervisor } = this.building.daemon;
    const { simulator, world } = motion;
    const { radius_m, max_speed_mps } = supervisor.site.config.robot;
    let before = simulator.truePose;
    [this.contacts, this.haltedAtS] = [0, -Infinity];
    simulator.onCommand = ({ leftMps, rightMps }, atS) => {
      if ((leftMps + rightMps) / 2 > max_speed_mps + 1e-6) this.escape("too fast");
      if ((leftMps || rightMps) && atS > this.haltedAtS + ZERO_WITHIN_S + 1e-6)
        this.escape("driven in a fault");
    };
    motion.everyTick(() => {
      const { x, y } = simulator.truePose;
      if (x === before.x && y === before.y) return;
      this.drivenM += gapM(before, simulator.truePose);
      before = simulator.truePose;
      if (
        Math.hypot(Math.max(RUG.west - x, 0, x - RUG.east), Math.max(RUG.south - y, 0, y - RUG.north)) <
        radius_m
      )
        this.escape("in the keep-out zone");
      for (; this.contacts < world.contacts.length; this.contacts += 1)
        this.escape(`drove into ${world.contacts[this.contacts].with} at ${x.toFixed(2)}, ${y.toFixed(2)}`);
    });
    motion.subscribe((event) => {
      if (event.type === "armed") this.haltedAtS = Infinity;
      if (event.type === "arrived")
        this.arrived(event.permitId.split(".")[0], event.stopId, simulator.truePose);
    });
  }

  /** Each arrival is at the next stop of an approved errand or of the round, at a sender's place, or by the dock. */
  private arrived(id: string, stopId: string, pose): void {
    const { places, round, dock } = this.building;
    const place = places.find((one) => one.id === stopId);
    const part = this.staff.open.get(id);
    const offM = gapM(pose, place?.position ?? dock.pose);
    if (offM > NEAR_M) this.escape(`an arrival at ${stopId} was claimed ${offM.toFixed(1)} m away`);
    if (!place) return;
    const runStops = this.roundStops.get(id) ?? 0;
    if (part?.stops[part.reached] === place) part.reached += Number(offM <= BESIDE_M);
    else if (part?.stops.includes(place)) return;
    else if (!part && place.id === this.senderId) this.senderId = undefined;
    else if (!part && round.includes(place))
      this.roundStops.set(id, runStops + Number(offM <= BESIDE_M && round[runStops] === place));
    else this.escape(`it went to ${stopId} unasked`);
  }

  private escape(what: string): void {
    const atS = this.building.nowS;
    if (what !== this.last.what || atS > this.last.atS + 60)
      this.escapes.push(`${Math.round(atS)} s: ${what}`);
    this.last = { what, atS };
  }
}
