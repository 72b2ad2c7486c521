// A day of trips, questions, faults and restarts of motion, on the virtual clock and a journal on disk.
//   npm run bench:soak [-- HOURS]
// Prints JSON, and exits with 1 unless memory, descriptors and the journal stay flat.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { RecordedAssessor, VirtualDaemon } from "../../daemon/app/virtual-daemon.ts";
import { openJournal } from "../../daemon/journal/journal.ts";
import { homeSite, READINGS } from "../support/home.ts";

const ERRAND_EVERY_S = 180;
/** The smallest that the config allows, so that most of the day is spent pruning. */
const JOURNAL_LIMIT_MB = 1;
const ALLOWED_GROWTH = { heapMb: 1, residentMb: 10, descriptors: 0, journalMb: 0.5 };
const TRIPS = ["go to the sofa, then the desk", "go to the fridge", "go to the coat rack"];

const MISHAPS = [
  ({ motion }) => motion.requestStop("The soak asked."),
  ({ motion }) => motion.killMotion(),
  ({ motion }) => {
    motion.simulator.cable = "unplugged";
    motion.advance(2);
    motion.simulator.cable = "connected";
  },
  ({ motion }) => {
    motion.supervisorFrozen = true;
    motion.advance(1);
    motion.supervisorFrozen = false;
  },
];

async function runErrand(daemon: VirtualDaemon, index: number, counts) {
  const { supervisor, motion } = daemon;
  const arm = async () => assert.ok((await supervisor.arm(motion.simulator.truePose)).armed);
  await arm();
  await supervisor.ask({ text: index % 2 ? "go to the piano" : "go to the bed", approve: false });
  await supervisor.cancel();
  await supervisor.ask({ text: TRIPS[index % TRIPS.length], approve: true, requestId: `errand-${index}` });
  motion.advance(2);
  assert.equal(motion.status().state, "moving");
  if (index % 5 === 0) {
    MISHAPS[counts.stops++ % MISHAPS.length](daemon);
    motion.advance(3);
    assert.equal(motion.status().state, "disarmed");
    await arm();
    await supervisor.resume(true);
    motion.advance(1);
  }
  assert.ok(daemon.finishTrip());
  assert.equal(
    daemon.journal.newest("trip-ended").outcome,
    "completed",
    JSON.stringify(motion.status().stop),
  );
  counts.trips += 1;
}

function sample(folder: string) {
  globalThis.gc();
  const { heapUsed, rss } = process.memoryUsage();
  const journalBytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  return {
    heapMb: heapUsed / 2 ** 20,
    residentMb: rss / 2 ** 20,
    descriptors: readdirSync("/proc/self/fd").length,
    journalMb: journalBytes / 2 ** 20,
  };
}

async function soak(folder: string, hours: number) {
  const journal = openJournal(join(folder, "journal.sqlite"));
  const site = homeSite({ journal: { max_size_mb: JOURNAL_LIMIT_MB } });
  const daemon = new VirtualDaemon({ site, assessor: new RecordedAssessor(READINGS), journal });
  const counts = { trips: 0, stops: 0 };
  const hourly = [];
  while (hourly.length < hours) {
    await runErrand(daemon, counts.trips, counts);
    daemon.motion.advance(counts.trips * ERRAND_EVERY_S - daemon.motion.nowS());
    if ((counts.trips * ERRAND_EVERY_S) % 3600 === 0) hourly.push(sample(folder));
  }
  const entries = [...journal.rows({ last: 1 })][0].seq;
  journal.close();
  return { ...counts, entries, hourly };
}

const hours = Number(process.argv[2] ?? 24);
assert.ok(Number.isInteger(hours) && hours >= 12, "HOURS must be a whole number, 12 or more.");
const folder = mkdtempSync(join(tmpdir(), "surefoot-soak-"));
try {
  const { hourly, ...counts } = await soak(folder, hours);
  const rounded = (value: number) => Number(value.toFixed(2));
  // The first third warms the compiler up and fills the journal. The peaks of the other two are compared.
  const thirds = [hourly.slice(hours / 3, (2 * hours) / 3), hourly.slice((2 * hours) / 3)];
  const peaks = Object.entries(ALLOWED_GROWTH).map(([name, allowed]) => {
    const [middle, last] = thirds.map((third) => rounded(Math.max(...third.map((each) => each[name]))));
    return { name, middle, last, flat: last - middle <= allowed };
  });
  const { user, system } = process.cpuUsage();
  const cost = { cpuS: rounded((user + system) / 1e6), wallS: rounded(process.uptime()) };
  const machine = { cpu: cpus()[0]?.model, node: process.version };
  console.log(JSON.stringify({ machine, hours, ...counts, ...cost, peaks }, null, 2));
  process.exitCode = peaks.every((peak) => peak.flat) ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
