import { parse } from "yaml";
import { SERIAL_LIDAR_KINDS } from "../../../drivers/lidar/config.ts";
import { InputError } from "../../platform/input-error.ts";
import { askChoice, askUntilValid, type Dialogue } from "../dialogue.ts";
import type { SerialPortName } from "../serial-ports.ts";
import { type Answers, checked, DRIVER_KINDS, MEANINGS, type Setting, settingsFor } from "./settings.ts";

const RECOVERY_ATTEMPTS = 6;

/** Reads a typed value as the config would: 0.3 is a number, and [2, 4] a list. */
export function typedValue(text: string): unknown {
  try {
    return parse(text, { logLevel: "error" }) ?? text;
  } catch {
    return text;
  }
}

export function portLines(ports: SerialPortName[]): string[] {
  if (ports.length === 0) return ["No serial port was found. Check the cables and the power."];
  return ports.map(({ path, device, stable }, index) => {
    const note = stable ? device : "this name may change when it is plugged in again";
    return `  ${index + 1}. ${path}${note === path ? "" : ` (${note})`}`;
  });
}

export function unanswered(answers: Answers): Setting[] {
  const isGiven = (key: string): boolean =>
    [...answers.keys()].some((given) => `${key}.`.startsWith(`${given}.`) || given.startsWith(`${key}.`));
  return settingsFor(answers).filter(({ key, required }) => required && !isGiven(key));
}

function chosen(answer: string, choices: string[]): string {
  const choice = /^\d*$/.test(answer) ? choices[Number(answer) - 1] : answer;
  if (choice === undefined) throw new InputError("Type a number from the list, or a name.");
  return choice;
}

function askFromList(dialogue: Dialogue, question: string, names: string[]): Promise<string> {
  dialogue.say(...names.map((name, index) => `  ${index + 1}. ${name}`));
  return askUntilValid(dialogue, question, (answer) => {
    const name = chosen(answer, names);
    if (!names.includes(name))
      throw new InputError(`Type a number from the list, or one of ${names.join(", ")}.`);
    return name;
  });
}

function askForPort(dialogue: Dialogue, device: string, ports: SerialPortName[]): Promise<string> {
  dialogue.say(...portLines(ports));
  const paths = ports.map((port) => port.path);
  return askUntilValid(dialogue, `Which port is the ${device} on (a number or a path)?`, (answer) =>
    chosen(answer, paths),
  );
}

async function askForSettings(
  dialogue: Dialogue,
  answers: Answers,
  settings: Setting[],
  ports: SerialPortName[],
): Promise<void> {
  for (const setting of settings) {
    const { key } = setting;
    if (key.endsWith(".port")) {
      const free = ports.filter(
        ({ path, device }) => ![...answers.values()].some((given) => given === path || given === device),
      );
      answers.set(key, await askForPort(dialogue, key === "lidar.port" ? "lidar" : "board", free));
    } else {
      const question = MEANINGS[key] ? `${key} (${MEANINGS[key]})?` : `${key}?`;
      answers.set(key, await askUntilValid(dialogue, question, (text) => checked(setting, typedValue(text))));
    }
  }
}

/** Asks for whatever is required and not yet in `answers`, and whether there is a lidar and a tray. */
export async function askForTheRest(
  dialogue: Dialogue,
  answers: Answers,
  ports: SerialPortName[],
): Promise<void> {
  if (!answers.has("driver.kind"))
    answers.set("driver.kind", await askFromList(dialogue, "Which motor board?", DRIVER_KINDS));
  await askForSettings(dialogue, answers, unanswered(answers), ports);
  if (!answers.has("lidar.kind") && !answers.has("lidar")) await askAboutLidar(dialogue, answers, ports);
  if (answers.has("robot.tray")) return;
  if ((await askChoice(dialogue, "Has it a tray, to carry things on?", ["yes", "no"])) === "yes")
    answers.set("robot.tray", true);
}

async function askAboutLidar(dialogue: Dialogue, answers: Answers, ports: SerialPortName[]): Promise<void> {
  const kinds = answers.get("driver.kind") === "simulator" ? ["simulator"] : SERIAL_LIDAR_KINDS;
  const kind = await askFromList(dialogue, "Which lidar?", ["none", ...kinds]);
  if (kind === "none") return;
  answers.set("lidar.kind", kind);
  const offset = settingsFor(answers).filter(({ key }) => key === "lidar.x_m" && !answers.has(key));
  await askForSettings(dialogue, answers, [...unanswered(answers), ...offset], ports);
  if (answers.has("policy.recovery.attempts")) return;
  dialogue.say("With a floor plan, it can arm itself and go on after a passing fault or a restart.");
  if ((await askChoice(dialogue, "Let it recover by itself?", ["yes", "no"])) === "yes")
    answers.set("policy.recovery.attempts", RECOVERY_ATTEMPTS);
}
