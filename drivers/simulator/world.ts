import { distanceM, type Point, type Pose } from "../../daemon/core/geometry/geometry.ts";
import { placeOnRoute } from "../../daemon/core/geometry/plane.ts";
import type { OccupancyGrid } from "../../daemon/core/world/grid.ts";
import { Dice } from "./dice.ts";
import { Person } from "./person.ts";
import { Walls } from "./walls.ts";

/** Something round that is on no map: a leg, a box, a part of a door. */
export interface Post extends Point {
  radiusM: number;
}

export interface Contact {
  with: "wall" | "clutter" | "person";
  atS: number;
  pose: Pose;
}

/** It is open and closed in turn, and waits for a clear doorway before it closes. */
export interface Door {
  from: Point;
  to: Point;
  openS: number;
  closedS: number;
}

/** A door is a row of posts that overlap, so that neither a beam nor a body passes between them. */
const DOOR = { radiusM: 0.03, spacingM: 0.04, clearM: 0.6 };
/** People need no finer time than a lidar has. */
const PEOPLE_STEP_S = 0.049;
const KEPT_CONTACTS = 1000;

/** What is round a simulated robot. It counts contacts, and does not hinder the robot that makes one. */
export class World {
  /** Undefined on open floor. */
  readonly walls: Walls | undefined;
  readonly people: Person[] = [];
  readonly clutter: Set<Post> = new Set();
  /** Each time that the robot began to drive into something, up to the first thousand. */
  readonly contacts: Contact[] = [];

  private readonly doors: (Door & { forS: number; open: (() => void) | undefined })[] = [];
  private touching: Contact["with"] | undefined;
  private peopleMovedAtS: number | undefined;

  constructor(
    floorPlan?: OccupancyGrid,
    private readonly seed = 1,
  ) {
    this.walls = floorPlan && Walls.of(floorPlan);
  }

  /** Someone who walks about from `start`, which should be on the robot's floor. */
  addPerson(start: Point): Person {
    const person = new Person(start, new Dice(this.seed, `person ${this.people.length}`), this);
    this.people.push(person);
    return person;
  }

  addDoor(door: Door): void {
    this.doors.push({ ...door, forS: 0, open: undefined });
  }

  /** Shuts the gap between two points. Gives the function that opens it again. */
  closeDoor(from: Point, to: Point): () => void {
    const gaps = Math.max(1, Math.ceil(distanceM(from, to) / DOOR.spacingM));
    const posts = Array.from({ length: gaps + 1 }, (_, index) => ({
      x: from.x + ((to.x - from.x) * index) / gaps,
      y: from.y + ((to.y - from.y) * index) / gaps,
      radiusM: DOOR.radiusM,
    }));
    for (const post of posts) this.clutter.add(post);
    return () => {
      for (const post of posts) this.clutter.delete(post);
    };
  }

  /** Whether a disc fits here, among the walls and the clutter. */
  hasRoom(centre: Point, radiusM: number): boolean {
    if (this.walls?.touches(centre, radiusM)) return false;
    for (const post of this.clutter) if (overlaps(post, centre, radiusM)) return false;
    return true;
  }

  /** The robot has just gone from `before` to `pose`. */
  advance(before: Pose, pose: Pose, bodyM: number, nowS: number): void {
    const isRolling = before.x !== pose.x || before.y !== pose.y;
    if (isRolling) this.noteContact(before, pose, bodyM, nowS);
    this.peopleMovedAtS ??= nowS;
    const elapsedS = nowS - this.peopleMovedAtS;
    if (elapsedS < PEOPLE_STEP_S) return;
    this.peopleMovedAtS = nowS;
    for (const person of this.people) person.walk(elapsedS, { pose, bodyM, isRolling });
    this.swingDoors(elapsedS, pose);
  }

  private swingDoors(elapsedS: number, robot: Point): void {
    for (const door of this.doors) {
      const { from, to, open } = door;
      door.forS += elapsedS;
      if (door.forS < (open ? door.closedS : door.openS)) continue;
      const bodies = [robot, ...this.people.map(({ position }) => position)];
      if (!open && bodies.some((body) => placeOnRoute(body, [from, to]).offM < DOOR.clearM)) continue;
      open?.();
      Object.assign(door, { forS: 0, open: open ? undefined : this.closeDoor(from, to) });
    }
  }

  private noteContact(before: Pose, pose: Pose, bodyM: number, atS: number): void {
    const isDrivenInto = (leg: Post): boolean =>
      overlaps(leg, pose, bodyM) && distanceM(pose, leg) < distanceM(before, leg);
    let touching: Contact["with"] | undefined;
    if (!this.hasRoom(pose, bodyM)) touching = this.walls?.touches(pose, bodyM) ? "wall" : "clutter";
    else if (this.people.some((person) => person.legs.some(isDrivenInto))) touching = "person";
    if (touching && touching !== this.touching && this.contacts.length < KEPT_CONTACTS) {
      this.contacts.push({ with: touching, atS, pose });
    }
    this.touching = touching;
  }
}

function overlaps(post: Post, centre: Point, radiusM: number): boolean {
  return (post.x - centre.x) ** 2 + (post.y - centre.y) ** 2 < (post.radiusM + radiusM) ** 2;
}
