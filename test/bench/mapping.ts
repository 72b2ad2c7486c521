// The mapper's figures, through the built command. `node --import tsx test/bench/mapping.ts [PART...]`
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { packageFile } from "../../daemon/platform/package-root.ts";
import {
  type Line,
  sparse,
  withCheapLidar,
  withPeople,
  withPoorOdometry,
} from "../core/localize/recording.ts";
import { campus, offices, ring } from "../core/mapping/buildings.ts";
import {
  errorsOf,
  parseRelations,
  type Relation,
  relationsAmong,
  relationsOf,
} from "../core/mapping/relations.ts";
import { driven, warped } from "../core/mapping/simulated.ts";
import { parseLines, SUREFOOT } from "../support/built-daemon.ts";

const PROBE = packageFile("test/bench/peak-probe.mjs");
const folder = mkdtempSync(join(tmpdir(), "surefoot-maps-"));

const readData = (path: string): Buffer => readFileSync(packageFile(`../shared/data/slam/${path}`));
const recording = (name: string): Line[] =>
  parseLines(gunzipSync(readData(`${name}/recording.jsonl.gz`)).toString());
const csailRelations = (): Relation[] => parseRelations(readData("csail/relations.txt").toString());

function measure(name: string, lines: Line[], relations?: Relation[]): void {
  const out = join(folder, name.replace(/\W+/g, "-"));
  const input = lines.map((line) => JSON.stringify(line)).join("\n");
  const args = ["--import", PROBE, SUREFOOT, "map", "build", "--json", "--out", out];
  const [, { cpuS, peakMB }] = parseLines(execFileSync(process.execPath, args, { input, encoding: "utf8" }));
  const times = (lines.at(-1).t - lines[0].t) / cpuS;
  console.log(
    `${name}: ${lines.length} scans, ${cpuS.toFixed(1)} s of processor, ${times.toFixed(0)} times real time, ${peakMB.toFixed(0)} MB`,
  );
  if (!relations) return;
  const poses = parseLines(readFileSync(join(out, "trajectory.jsonl"), "utf8"));
  const { meanM, meanDegrees, farM } = errorsOf(relations, new Map(poses.map((pose) => [pose.t, pose])));
  console.log(
    `  ${meanM.toFixed(4)} m and ${meanDegrees.toFixed(3)} degrees; far relations ${farM.toFixed(4)} m`,
  );
}

function recorded(): void {
  measure("csail", recording("csail"), csailRelations());
  for (const name of ["turtlebot4", "mines"]) measure(name, recording(name));
}

function spoilt(): void {
  const [lines, relations] = [recording("csail"), csailRelations()];
  const relatedS = new Set(relations.flatMap(({ fromS, toS }) => [fromS, toS]));
  const thinned = sparse(
    lines.filter(({ t }) => relatedS.has(t)),
    0.85,
  );
  const cases: Record<string, Line[]> = {
    "poor odometry": withPoorOdometry(lines, 21),
    "a cheap lidar": withCheapLidar(lines, 21),
    "three people close by": withPeople(lines, 21),
    "a metre apart, poor odometry": withPoorOdometry(thinned, 21),
    "a metre apart, poor odometry, a cheap lidar": withCheapLidar(withPoorOdometry(thinned, 21), 21),
  };
  for (const [name, some] of Object.entries(cases))
    measure(name, some, relationsAmong(relations, new Set(some.map(({ t }) => t))));
}

function simulated(): void {
  const poor = { stepM: 1, stepS: 2, fieldRad: Math.PI, rangeM: 20, veerRad: 0.05, wheelNoise: 0.06 };
  const cases = {
    "long corridors": warped([...driven(campus(60, 45, 21, { everyM: 8 }), 21, poor)], 0.012),
    "like doors": [...driven(ring(60, 30, 21, { alike: true }), 21, { ...poor, laps: 2, rangeM: 8 })],
    "like rooms": [...driven(offices(6, 21), 21, poor)],
  };
  for (const [name, lines] of Object.entries(cases)) measure(name, lines, relationsOf(lines));
}

function laps(): void {
  for (const count of [2, 10]) {
    const lines = [...driven(offices(4, 21), 21, { laps: count, furtherM: 1, stepM: 0.3 })];
    measure(`${count} laps`, lines, relationsOf(lines));
  }
}

const parts = { recorded, spoilt, simulated, laps };
const chosen = process.argv.slice(2);
for (const [name, part] of Object.entries(parts)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  console.log(`\n${name}`);
  part();
}
console.log(`\nThe maps are in ${folder}.`);
