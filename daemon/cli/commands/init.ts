import { existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { parse } from "yaml";
import { loadConfig, parseConfig } from "../../config/config.ts";
import { besideConfig } from "../../config/yaml-file.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { askChoice, type Dialogue } from "../../setup/dialogue.ts";
import { configText } from "../../setup/init/config-text.ts";
import { askForTheRest, portLines, typedValue, unanswered } from "../../setup/init/questions.ts";
import { type Answers, DRIVER_KINDS, MEANINGS } from "../../setup/init/settings.ts";
import {
  askForFloorPlan,
  checkedFloorPlan,
  defaultMapPath,
  starterMap,
  starterMapWarnings,
} from "../../setup/init/starter-map.ts";
import { findMountingByBox } from "../../setup/lidar/box-check.ts";
import { offerMounting } from "../../setup/lidar/calibration.ts";
import { withLidar } from "../../setup/lidar/looking.ts";
import { listSerialPorts, stableNameFor } from "../../setup/serial-ports.ts";
import { defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { openDialogue } from "../line-dialogue.ts";

const FLAGS = {
  map: {
    key: "map",
    value: "FILE",
    help: "map.json by default, or maps/map.json for the service; made if missing",
  },
  "state-dir": { key: "state_dir", value: "DIR", help: "by default state, beside the config" },
  driver: { key: "driver.kind", value: "KIND", help: DRIVER_KINDS.join(", ") },
  port: { key: "driver.port", value: "PATH", help: "the board's serial port" },
  lidar: { key: "lidar.kind", value: "KIND", help: `${MEANINGS["lidar.kind"]}; none by default` },
  "lidar-port": { key: "lidar.port", value: "PATH", help: "the lidar's serial port" },
  radius: { key: "robot.radius_m", value: "M", help: "of a circle round the whole body" },
  "wheel-radius": { key: "robot.wheel_radius_m", value: "M", help: "half a tyre's height" },
  "track-width": { key: "robot.track_width_m", value: "M", help: "between the middles of the tyres" },
  "ticks-per-rev": { key: "robot.ticks_per_rev", value: "N", help: "encoder counts for a turn of a wheel" },
  "max-speed": { key: "robot.max_speed_mps", value: "MPS", help: "the top speed" },
} as const;

type Flag = keyof typeof FLAGS;

/** A path is typed from the working folder, and a config's paths start from the config. */
function repath(answers: Answers, configFile: string): void {
  for (const key of ["map", "state_dir", "driver.port", "lidar.port", "model.file"]) {
    const path = answers.get(key);
    if (typeof path !== "string" || path === "") continue;
    const fromConfig = path.startsWith("/") ? path : relative(dirname(configFile), path) || ".";
    answers.set(key, (key.endsWith(".port") && stableNameFor(path)) || fromConfig);
  }
}

function givenAnswers(flags: Partial<Record<Flag, string>>, pairs: string[]): Answers {
  const answers: Answers = new Map();
  for (const [flag, { key }] of Object.entries(FLAGS)) {
    const text = flags[flag as Flag];
    if (text !== undefined) answers.set(key, key.startsWith("robot.") ? typedValue(text) : text);
  }
  for (const pair of pairs) {
    const [, key, text] = /^([a-z]\w*(?:\.\w+)*)=(.+)$/s.exec(pair) ?? [];
    if (!key || !text) throw new InputError(`Expected KEY=VALUE, such as driver.baud=57600, not "${pair}".`);
    if (answers.has(key)) throw new InputError(`${key} is given twice.`);
    answers.set(key, typedValue(text));
  }
  return answers;
}

/** The flags that are still needed. */
function missingFlags(answers: Answers): string[] {
  const keys = answers.has("driver.kind") ? unanswered(answers).map(({ key }) => key) : ["driver.kind"];
  return keys.map((key) => {
    const found = Object.entries(FLAGS).find(([, flag]) => flag.key === key);
    return found ? `--${found[0]} ${found[1].value}` : `${key}=VALUE`;
  });
}

function create(file: string, textFor: () => string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, textFor(), { flag: "wx", flush: true });
  } catch (error) {
    throw new InputError(`Cannot write ${file}: ${messageOf(error)}.`);
  }
}

function handOverFor(given: Answers): [string, unknown][] {
  const key = "policy.carrying.hand_over";
  const isSettled = [...given.keys()].some((other) => `${key}.`.startsWith(`${other}.`));
  return given.get("robot.tray") === true && !isSettled ? [[key, true]] : [];
}

async function writeFiles(
  file: string,
  given: Answers,
  givenFloorPlan: string | undefined,
  dialogue: Dialogue | undefined,
): Promise<{ map: string; mapIsNew: boolean }> {
  if (dialogue) await askForTheRest(dialogue, given, listSerialPorts());
  repath(given, file);
  const text = configText(
    new Map([
      ["map", defaultMapPath(file, given.get("state_dir") ?? "state")],
      ["state_dir", "state"],
      ...given,
      ...handOverFor(given),
    ]),
  );
  const map = besideConfig(file, parseConfig(parse(text), "Nothing was written, since the config").map);
  const mapIsNew = !existsSync(map);
  if (mapIsNew) {
    const floorPlan = givenFloorPlan ?? (dialogue && (await askForFloorPlan(dialogue)));
    create(map, () => starterMap(map, floorPlan));
  } else if (givenFloorPlan) {
    throw new InputError(`${map} already exists. Leave out --floor-plan, and use \`surefoot map import\`.`);
  }
  create(file, () => text);
  return { map, mapIsNew };
}

/** The config is written by now, so a lidar that is not ready loses nothing. */
async function offerLidarCheck(file: string, dialogue: Dialogue): Promise<void> {
  const { lidar, robot } = loadConfig(file);
  if (!lidar || lidar.kind === "simulator") return;
  const question = "Find which way the lidar faces now? You need a box; the robot does not move.";
  while ((await askChoice(dialogue, question, ["yes", "no"])) === "yes") {
    const found = await findMountingByBox(lidar, robot.radius_m, withLidar, dialogue).catch((error) =>
      dialogue.say(messageOf(error)),
    );
    if (found) return offerMounting(file, lidar, found, dialogue);
  }
}

export const command = defineCommand({
  operands: "[KEY=VALUE ...]",
  count: [0, Number.POSITIVE_INFINITY],
  options: {
    ...FLAGS,
    "floor-plan": { value: "ROS.yaml", help: "a ROS map, to copy as the floor plan of the new map" },
    config: { value: "FILE", help: "the file to write; ./surefoot.yaml by default" },
    "list-ports": { help: "list the serial ports by their stable names, and write nothing" },
    ...JSON_OPTION,
  },
  notes: ["On a terminal it asks for what is missing. KEY=VALUE sets any other key. It overwrites nothing."],
  example: "surefoot init --driver ros-arduino-bridge --port /dev/ttyACM0 robot.max_coast_m=0.5",
  async run(options, pairs) {
    if (options["list-ports"]) {
      if (options.json) printJson(listSerialPorts());
      else print(...portLines(listSerialPorts()));
      return EXIT.done;
    }
    const file = resolve(options.config ?? "surefoot.yaml");
    if (lstatSync(file, { throwIfNoEntry: false })) {
      throw new InputError(`${file} already exists. Edit it, or name another file with --config.`);
    }
    const given = givenAnswers(options, pairs);
    const floorPlan = options["floor-plan"] && checkedFloorPlan(options["floor-plan"]);
    const missing = missingFlags(given);
    if (missing.length > 0 && (!process.stdin.isTTY || options.json)) {
      throw new InputError(`With no terminal to ask on, init also needs ${missing.join(", ")}.`);
    }
    const dialogue = missing.length > 0 ? openDialogue() : undefined;
    try {
      const { map, mapIsNew } = await writeFiles(file, given, floorPlan, dialogue);
      if (options.json) printJson({ config: file, map, mapIsNew });
      else print(`Wrote ${file}${mapIsNew ? `, and a map with no places, ${map}` : ""}.`);
      for (const warning of mapIsNew ? starterMapWarnings(map) : []) warn(`Warning: ${warning}.`);
      if (dialogue) await offerLidarCheck(file, dialogue);
    } finally {
      dialogue?.close();
    }
    if (!options.json) print(`Next: surefoot doctor${options.config ? ` --config ${options.config}` : ""}`);
    return EXIT.done;
  },
});
