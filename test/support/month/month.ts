// A robot that is armed once and then left to its users, on the virtual clock. The simulator alone judges it.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LOCAL_OPERATOR } from "../../../daemon/core/contract/caller.ts";
import { during } from "../dockings.ts";
import { scripted } from "../scripted-evidence.ts";
import { Building, DAY_S, HOUR_S } from "./building.ts";
import { Staff } from "./staff.ts";
import { MonthWatch } from "./watch.ts";

const STEP_S = 0.5;
const FAULT_EVERY_S = 2 * HOUR_S;
/** It rests on its dock for this long, on either side of a skip. */
const SETTLE_S = 5;
/** A robot that stays disarmed for this long needs an operator, who then comes so that the month can go on. */
const OPERATOR_AFTER_S = 660;

function setUntilMended(target, key: string, value) {
  const old = target[key];
  target[key] = value;
  return () => (target[key] = old);
}

/** Each gives the function that mends it. */
const PASSING_FAULTS = {
  stall: ({ motion }) => setUntilMended(motion, "supervisorFrozen", true),
  board: ({ motion }) => setUntilMended(motion.simulator, "cable", "silent"),
  lidar: ({ motion }) => setUntilMended(motion.lidar, "tamper", () => null),
  motion: ({ motion }) => {
    motion.killMotion();
    return () => {};
  },
};

class Month {
  readonly tally = { errands: 0, done: 0, impossible: {}, missed: [], untold: 0, operatorCalls: [] };
  readonly rounds = { due: 0, done: 0, notDone: [] };
  readonly counts = { faults: 0, faultsInMotion: 0, restarts: 0, returns: 0, skippedS: 0, leastCharge: 1 };
  readonly stops = {};
  readonly building: Building;
  readonly staff: Staff;
  readonly watch: MonthWatch;
  private events = [];
  private armedAtS = 0;
  private restingSinceS = 0;

  constructor(
    seed: number,
    journalFile: string,
    private readonly skipsRest: boolean,
  ) {
    this.building = new Building(seed, journalFile);
    this.staff = new Staff(this.building, (part) => this.judge(part));
    this.watch = new MonthWatch(this.building, this.staff);
    this.join();
  }

  /** All that an operator ever does. A user then schedules the round. */
  async setUp(): Promise<void> {
    const { daemon, dock, readings } = this.building;
    const { motion, supervisor } = daemon;
    motion.advance(1);
    assert.ok((await supervisor.arm(dock.pose)).armed);
    const mark = (tries: number) =>
      during(daemon, supervisor.dockTeaching.mark(undefined, LOCAL_OPERATOR)).catch((error) =>
        tries > 0 ? mark(tries - 1) : Promise.reject(error),
      );
    await mark(10);
    const { text, evidence } = scripted("go+repeat: do the [1 {hourly round}] {time=every hour}");
    const [owner] = this.staff.callers;
    readings.set(text, evidence);
    this.staff.openPhone(owner);
    const { id } = await supervisor.ask({ text }, owner);
    assert.equal((await supervisor.answer({ id, yes: true }, owner)).outcome, "scheduled");
  }

  async live(day: number, errands: number, lengthS: number): Promise<void> {
    const { building, staff } = this;
    const { dice } = building;
    building.beginDay(day);
    staff.beginDay(day, errands);
    // Half of them wait until it is next rolling, since most of its time is spent at rest.
    const at = (fromS: number, spanS: number, play) => ({
      atS: day * DAY_S + fromS + dice.between(0, spanS),
      awaitsMotion: dice.chance(0.5),
      play,
    });
    this.events = [
      ...this.events,
      ...Array.from({ length: DAY_S / FAULT_EVERY_S }, (_, n) =>
        at(n * FAULT_EVERY_S, FAULT_EVERY_S - 60, () => this.fault()),
      ),
      at(8 * HOUR_S, 9 * HOUR_S, () => this.restart()),
    ].sort((a, b) => a.atS - b.atS);
    const endS = day * DAY_S + lengthS;
    while (building.nowS < endS) {
      building.daemon.motion.advance(STEP_S);
      for (let turn = 0; turn < 5; turn += 1) await null;
      building.swingDoors();
      await staff.act();
      const [next] = this.events;
      const isTimely = !next?.awaitsMotion || building.daemon.motion.status().speedMps > 0.1;
      if (building.nowS >= next?.atS && isTimely) await this.events.shift().play();
      await this.callOperatorIfNeeded();
      this.counts.leastCharge = Math.min(this.counts.leastCharge, building.battery.charge);
      if (this.skipsRest) this.skipRest(endS);
    }
  }

  private join(): void {
    const { supervisor, motion } = this.building.daemon;
    this.watch.join();
    this.staff.join();
    supervisor.subscribe((event) => event.type === "notice" && this.hearOfRound(event.notice));
    motion.subscribe((event) => {
      if (event.type === "stopped") this.stops[event.stop.cause] = (this.stops[event.stop.cause] ?? 0) + 1;
    });
  }

  private fault(): void {
    const { daemon, dice } = this.building;
    const { motion } = daemon;
    const wasMoving = motion.status().state === "moving";
    this.counts.faults += 1;
    this.counts.faultsInMotion += Number(wasMoving);
    if (wasMoving) this.watch.haltedAtS = motion.nowS();
    const mend = dice.pick(Object.values(PASSING_FAULTS))(daemon);
    motion.advance(dice.between(0.6, 3));
    mend();
  }

  /** An orderly shutdown, or a power cut. */
  private async restart(): Promise<void> {
    const { building } = this;
    const { motion, supervisor, journal } = building.daemon;
    this.counts.restarts += 1;
    if (building.dice.chance(0.5)) {
      await motion.close();
      supervisor.finish();
    }
    await null;
    const downS = building.dice.between(30, 90);
    motion.supervisorFrozen = true;
    motion.simulator.zero(motion.nowS());
    motion.motionFrozen = true;
    motion.advance(2);
    journal.close();
    building.battery.run(0, downS);
    building.boot(motion.simulator.truePose, building.nowS + downS);
    this.join();
  }

  private async callOperatorIfNeeded(): Promise<void> {
    const { daemon, nowS } = this.building;
    const { motion, supervisor } = daemon;
    if (motion.status().state !== "disarmed") this.armedAtS = nowS;
    if (nowS < this.armedAtS + OPERATOR_AFTER_S) return;
    const { stop, notices } = supervisor.status();
    this.tally.operatorCalls.push(`${Math.round(this.armedAtS)} s: ${notices.at(-1)?.text ?? stop?.detail}`);
    this.armedAtS = nowS;
    await supervisor.arm(motion.simulator.truePose);
    for (const { id, stage } of supervisor.errands()) if (stage.is === "unconfirmed") supervisor.confirm(id);
  }

  private skipRest(endS: number): void {
    const { building, staff } = this;
    const { daemon, battery, nowS } = building;
    const isResting = battery.isDocked && daemon.motion.status().state === "idle";
    if (!isResting || daemon.supervisor.errands().some(({ stage }) => stage.is !== "cut-short"))
      this.restingSinceS = nowS;
    // A skip just after the hour could come before the round has been queued.
    const nextHourS = Math.ceil((nowS - SETTLE_S) / HOUR_S) * HOUR_S;
    const [next] = this.events;
    const skipS =
      Math.min(nextHourS, staff.nextAtS, next && !next.awaitsMotion ? next.atS : endS, endS) -
      nowS -
      SETTLE_S;
    if (nowS < this.restingSinceS + SETTLE_S || skipS < 10) return;
    building.skip(skipS);
    this.counts.skippedS += skipS;
    this.armedAtS += skipS;
  }

  /** An errand is impossible if a door with no way round bars a stop that is left, or nobody was there to answer. */
  private judge({ text, stops, reached, ending, told, wasUnanswered, call, rest }): void {
    const { tally, building, watch } = this;
    tally.errands += 1;
    if (ending === "arrived" && reached === stops.length && rest.length === 0) {
      tally.done += 1;
      return;
    }
    const isLoaded = call || (text.includes(" from ") && reached >= (wasUnanswered ? 2 : 1));
    if (isLoaded && ending === "gave-up") {
      watch.senderId = (call?.stops[0] ?? stops[0]).id;
      this.counts.returns += 1;
    }
    const isBarred = stops.slice(reached).some(({ position }) => building.bars(position));
    const why = wasUnanswered ? "nobody there" : isBarred ? "door" : undefined;
    if (why) tally.impossible[why] = (tally.impossible[why] ?? 0) + 1;
    else tally.missed.push(`${Math.round(building.nowS)} s: "${text}": ${told}`);
    if (ending === "arrived") tally.untold += 1;
  }

  private hearOfRound({ id, to, kind, text }): void {
    const { rounds, watch, building, staff } = this;
    const isRun = id && building.daemon.journal.newest("instruction", { id })?.standing?.rule === "schedule";
    if (to !== staff.callers[0].name) return;
    const isOver = isRun
      ? ["arrived", "gave-up", "not-driven", "stopped"].includes(kind)
      : text.startsWith("Missed");
    if (!isOver) return;
    rounds.due += 1;
    if (kind === "arrived" && watch.roundStops.get(id) === building.round.length) rounds.done += 1;
    else rounds.notDone.push(`${Math.round(building.nowS)} s: ${text}`);
    watch.roundStops.delete(id);
  }
}

/** With `skipsRest`, the time that it spends on its dock with nothing due is passed over. */
export async function unmindedMonth(seed: number, { days, errandsEachDay, skipsRest, onDay = () => {} }) {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-month-"));
  const journalFile = join(folder, "journal.db");
  const month = new Month(seed, journalFile, skipsRest);
  const { building, tally, rounds, watch, staff, counts, stops } = month;
  try {
    await month.setUp();
    for (let day = 0; day < days; day += 1) {
      await month.live(day, errandsEachDay, day + 1 < days ? DAY_S : DAY_S - 60);
      globalThis.gc?.();
      const { heapUsed, rss } = process.memoryUsage();
      const [heapMb, rssMb, journalMb] = [heapUsed, rss, statSync(journalFile).size].map(
        (bytes) => Math.round(bytes / 1e5) / 10,
      );
      onDay({
        day: day + 1,
        heapMb,
        rssMb,
        journalMb,
        errands: tally.errands,
        missed: tally.missed.length,
        roundsNotDone: rounds.notDone.length,
        escapes: watch.escapes.length,
        operatorCalls: tally.operatorCalls.length,
      });
    }
    return {
      seed,
      days,
      ...tally,
      // Those that were never asked for, or never ended, count against it.
      untold: tally.untold + days * errandsEachDay - tally.errands + (days * 24 - 1 - rounds.due),
      doneShareOfPossible: Number((tally.done / (tally.done + tally.missed.length)).toFixed(4)),
      rounds,
      escapes: watch.escapes,
      stops,
      ...counts,
      drivenM: Math.round(watch.drivenM),
      simulatedHours: Math.round((building.nowS - counts.skippedS) / HOUR_S),
      stillOpen: [...staff.open.values()].map(({ text }) => text),
    };
  } finally {
    building.daemon.journal.close();
    rmSync(folder, { recursive: true });
  }
}
