// The small house of the unminded month, and all in it that outlasts a restart. Times are seconds of the month's calendar.
import { RecordedAssessor, VirtualDaemon } from "../../../daemon/app/virtual-daemon.ts";
import { LOCAL_OPERATOR } from "../../../daemon/core/contract/caller.ts";
import { stagingPoseOf } from "../../../daemon/core/contract/dock.ts";
import { distanceM } from "../../../daemon/core/geometry/geometry.ts";
import { openJournal } from "../../../daemon/journal/journal.ts";
import { SimulatedBattery } from "../../../drivers/simulator/battery.ts";
import { Dice } from "../../../drivers/simulator/dice.ts";
import { drawDrivetrain } from "../../../drivers/simulator/motor.ts";
import { WEAR, wearOut } from "../../../drivers/simulator/wear.ts";
import { addDock, drawDock, scatter } from "../dockings.ts";
import { keepOut } from "../home.ts";
import { furnished, PLANS } from "../random-trips.ts";

export const HOUR_S = 3600;
export const DAY_S = 24 * HOUR_S;
export const RUG = { west: 0, south: 0.2, east: 1, north: 1 };
const RUG_MIDDLE = { x: 0.5, y: 0.6 };
const WALKERS = 3;
const FURNITURE = 6;

/** The bedroom has another way in. The cupboard has none. */
const DOORS = [
  { from: { x: -9.4, y: -1.5 }, to: { x: -8.35, y: -1.5 }, shutsIn: () => false },
  { from: { x: -8.45, y: 1.1 }, to: { x: -7.15, y: 1.1 }, shutsIn: ({ x, y }) => x < -7 && y > 1.1 },
].map((door) => ({ ...door, middle: { x: (door.from.x + door.to.x) / 2, y: door.from.y } }));

const POLICY = {
  zones: [keepOut("rug", RUG.west, RUG.south, RUG.east, RUG.north)],
  battery: { full_v: 12.6, empty_v: 9.9, range_m: 900 },
  dock: { idle_s: 30, charge_s: 3600 },
  recovery: { attempts: 6 },
  carrying: { hand_over: true },
};

export class Building {
  readonly readings = new Map();
  readonly battery = Object.assign(new SimulatedBattery(), { capacityWh: 20, chargingW: 20 });
  readonly dice: Dice;
  readonly places;
  readonly round;
  readonly dock;
  daemon: VirtualDaemon;
  private readonly site;
  private readonly spots;
  private readonly shut = new Map();
  private closures = [];
  private furniture = [];
  private boots = 0;

  constructor(
    private readonly seed: number,
    private readonly journalFile: string,
  ) {
    const dice = new Dice(seed, "month");
    const layout = { plan: PLANS.house, position: "lidar", robot: { tray: true } };
    const { spots, places, site } = furnished({ ...layout, policy: POLICY }, dice);
    const fixed = [RUG_MIDDLE, ...DOORS.map(({ middle }) => middle)];
    const isApart = (point, others, leastM) => others.every((other) => distanceM(point, other) > leastM);
    const dockSpots = spots.filter((spot) => isApart(spot, fixed, 3.5) && !DOORS[1].shutsIn(spot));
    this.dock = drawDock(site.map.grid, dockSpots, site.config.robot.radius_m, dice);
    this.places = places
      .map(({ object: { id, position } }) => ({ id, position, name: `the {${id.replace("_", " ")}}` }))
      .filter(({ position }) => isApart(position, [RUG_MIDDLE, this.dock.pose], 1.2));
    this.round = this.places.filter(({ position }) => !DOORS[1].shutsIn(position)).slice(0, 3);
    site.config.policy.rounds.push({
      name: "hourly round",
      stops: this.round.map(({ id }) => id),
      wait_s: 10,
    });
    Object.assign(this, { dice, site, spots });
    this.boot(this.dock.pose, 0);
  }

  get nowS(): number {
    return this.daemon.wallOffsetMs / 1000 + this.daemon.motion.nowS();
  }

  /** The computer has no clock battery, so it does not know the time when it starts. */
  boot(start, atS: number): void {
    const { seed, site, dice } = this;
    this.boots += 1;
    this.daemon = new VirtualDaemon({
      site,
      assessor: new RecordedAssessor(this.readings),
      start,
      seed: 1000 * seed + this.boots,
      lidarModel: { beams: 180, turnS: 0.18 },
      journal: openJournal(this.journalFile),
      wallOffsetMs: 1000 * atS,
      timeSource: { bootId: `boot ${this.boots}`, isTrusted: () => false },
    });
    const { simulator, world } = this.daemon.motion;
    simulator.battery = this.battery;
    addDock(this.daemon, this.dock, site.config.robot.radius_m);
    wearOut(simulator, WEAR.calibrated, seed);
    simulator.refit(drawDrivetrain(new Dice(seed, "motors"), site.config.robot.max_speed_mps));
    for (const post of this.furniture) world.clutter.add(post);
    for (const door of [...this.shut.keys()]) this.shut.set(door, world.closeDoor(door.from, door.to));
    while (world.people.length < WALKERS) {
      const spot = dice.pick(this.spots);
      if (distanceM(spot, start) > 1.5 && world.hasRoom(spot, 0.25)) world.addPerson(spot);
    }
  }

  /** The furniture is moved, and each door will be shut for an hour of the working day. */
  beginDay(day: number): void {
    const { dice } = this;
    const { world, simulator } = this.daemon.motion;
    for (const post of this.furniture) world.clutter.delete(post);
    const before = new Set(world.clutter);
    const bodies = [simulator.truePose, ...world.people.map(({ position }) => position)];
    const lane = [this.dock.pose, stagingPoseOf(this.dock)];
    scatter(world, this.spots, [...bodies, ...lane, ...DOORS.map(({ middle }) => middle)], FURNITURE, dice);
    this.furniture = [...world.clutter].filter((post) => !before.has(post));
    this.closures = DOORS.map((door) => ({ door, fromS: day * DAY_S + dice.between(8, 17) * HOUR_S }));
  }

  swingDoors(): void {
    const { world, simulator } = this.daemon.motion;
    const bodies = [simulator.truePose, ...world.people.map(({ position }) => position)];
    for (const { door, fromS } of this.closures) {
      const isDue = this.nowS >= fromS && this.nowS < fromS + HOUR_S;
      if (isDue && !this.shut.has(door) && bodies.every((body) => distanceM(body, door.middle) > 1))
        this.shut.set(door, world.closeDoor(door.from, door.to));
      if (isDue || !this.shut.has(door)) continue;
      this.shut.get(door)();
      this.shut.delete(door);
    }
  }

  /** Whether a shut door, with no way round, is between the robot and that point. */
  bars(point): boolean {
    const { truePose } = this.daemon.motion.simulator;
    return [...this.shut.keys()].some(({ shutsIn }) => shutsIn(point) !== shutsIn(truePose));
  }

  /** Moves the calendar on, and charges the battery for that time. Nothing else is simulated in it. */
  skip(seconds: number): void {
    const { trustedClock } = this.daemon.supervisor;
    const knownMs = trustedClock.nowMs();
    this.daemon.wallOffsetMs += 1000 * seconds;
    // A phone's word is kept against the monotonic clock, which does not skip.
    if (knownMs !== undefined) trustedClock.confirm(knownMs + 1000 * seconds, LOCAL_OPERATOR);
    this.battery.run(0, seconds);
  }
}
