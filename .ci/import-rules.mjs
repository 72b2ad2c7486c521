// Checks who may import whom, through any chain of imports, and that core stays pure.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";

const IMPORT = /(?<!")\b(?:from|import)\s*\(?\s*"([^"]+)"/g;
const COMMENT = /\/\*[\s\S]*?\*\/|(?<=^|\s)\/\/.*/g;
const IMPURE =
  /\basync\b|\bawait\b|\bPromise\b|\bDate\b\s*[.(]|Math\.random|\b(?:performance|process|console)\.\w|\bset(?:Timeout|Interval|Immediate)\b/;
const MAX_LINES = 400;

/** A folder imports only itself and folders that are listed before it. */
const LAYERS = [
  ...[
    "geometry",
    "world",
    "contract",
    "messages",
    "language",
    "planner",
    "grounding",
    "decision",
    "gate",
    "localize",
    "mapping",
    "control",
    "errands",
  ].map((name) => `daemon/core/${name}/`),
  "drivers/",
  "daemon/platform/",
  "models/",
  ...[
    "config",
    "site",
    "journal",
    "reader",
    "planning",
    "lidar",
    "mapping",
    "motion",
    "supervisor",
    "api",
  ].map((name) => `daemon/${name}/`),
  ...["speech", "console", "app", "setup", "evaluation", "cli"].map((name) => `daemon/${name}/`),
  "daemon/index.ts",
];

/** Each pattern is the start of a path or of a package's name. */
const RULES = [
  { from: ["daemon/core/"], only: ["daemon/core/", "zod$"], why: "core imports only core and zod" },
  {
    from: ["daemon/core/gate/"],
    banned: [
      "daemon/core/planner/",
      "daemon/core/language/",
      "daemon/core/grounding/",
      "daemon/core/decision/",
    ],
    why: "the gate shares no code with what it checks",
  },
  {
    from: ["daemon/motion/", "drivers/"],
    banned: [
      "models/",
      "daemon/reader/",
      "daemon/planning/",
      "daemon/journal/",
      "daemon/core/planner/",
      "daemon/core/language/",
      "daemon/core/grounding/",
      "daemon/core/decision/",
      "better-sqlite3",
      "node-llama-cpp",
    ],
    why: "motion knows no model, planner or journal",
  },
  {
    from: ["daemon/platform/"],
    banned: ["daemon/core/", "drivers/"],
    why: "the platform knows no robot",
  },
  {
    from: ["daemon/cli/commands/run"],
    banned: ["daemon/evaluation/"],
    why: "the running daemon imports no evaluation",
  },
  {
    from: ["daemon/supervisor/", "daemon/api/", "daemon/app/"],
    banned: ["node-llama-cpp"],
    why: "llama.cpp runs in a process of its own",
  },
  {
    from: ["daemon/app/", "daemon/cli/", "daemon/index.ts"],
    banned: ["mqtt$"],
    why: "only the MQTT process loads its client",
  },
  {
    from: ["daemon/supervisor/", "daemon/api/", "daemon/app/", "daemon/cli/", "daemon/setup/"],
    banned: ["serialport", "drivers/(?!config\\.ts|lidar/)"],
    direct: true,
    why: "the supervisor has no way to send a speed",
  },
  {
    from: ["daemon/evaluation/drills/oracle/"],
    only: ["daemon/evaluation/drills/oracle/"],
    why: "the drills' oracle shares no code with what it judges",
  },
];

const sources = new Map(
  ["daemon", "drivers", "models"]
    .flatMap((top) => readdirSync(top, { recursive: true }).map((path) => join(top, path)))
    .filter((path) => /\.tsx?$/.test(path))
    .map((path) => [path, readFileSync(path, "utf8")]),
);

function importsOf(file) {
  const names = [...(sources.get(file) ?? "").replace(COMMENT, "").matchAll(IMPORT)].map((match) => match[1]);
  return names.map((name) => (name.startsWith(".") ? normalize(join(dirname(file), name)) : name));
}

const graph = new Map([...sources.keys()].map((file) => [file, importsOf(file)]));

function reachableFrom(file) {
  const reached = new Set(graph.get(file));
  for (const next of reached) for (const name of graph.get(next) ?? []) reached.add(name);
  return [...reached];
}

const starting = (patterns) => new RegExp(`^(?:${patterns.join("|")})`);
const layerOf = (file) => LAYERS.findIndex((start) => file.startsWith(start));

// A pattern that a move has left behind would check nothing.
const names = [...graph].flat(2);
const patterns = RULES.flatMap(({ from, only = [], banned = [] }) => [...from, ...only, ...banned]);
const problems = [...new Set([...LAYERS, ...patterns])]
  .filter((pattern) => !names.some((name) => starting([pattern]).test(name)))
  .map((pattern) => `the pattern ${pattern} matches no file or package`);

for (const [file, text] of sources) {
  if (layerOf(file) < 0) problems.push(`${file} is in no layer`);
  for (const name of graph.get(file)) {
    if (layerOf(name) > layerOf(file)) problems.push(`${file} imports ${name}, from a later layer`);
    if (name.startsWith("test/")) problems.push(`${file} imports ${name}, but source imports no tests`);
  }
  for (const { only, banned, direct, why } of RULES.filter(({ from }) => starting(from).test(file))) {
    const isBanned = (name) => (only ? !starting(only).test(name) : starting(banned).test(name));
    const found = (direct ? graph.get(file) : reachableFrom(file)).find(isBanned);
    if (found) problems.push(`${file} reaches ${found}, but ${why}`);
  }
  const code = text.replace(COMMENT, "").replace(/"(?:[^"\\\n]|\\.)*"/g, '""');
  const impurity = file.startsWith("daemon/core/") && IMPURE.exec(code);
  if (impurity) problems.push(`${file} uses ${impurity[0]}, but core has no I/O, clock, randomness or async`);
  if (text.split("\n").length > MAX_LINES) problems.push(`${file} is over ${MAX_LINES} lines`);
}

console.log(problems.join("\n") || `The import rules hold in ${sources.size} files.`);
process.exitCode = problems.length > 0 ? 1 : 0;
