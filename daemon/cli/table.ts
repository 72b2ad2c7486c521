import { InputError, messageOf } from "../config/input-error.ts";
import { packageVersion } from "../config/package-root.ts";
import { type Command, EXIT } from "./command.ts";
import { print, warn } from "./terminal.ts";

type Row = [summary: string, load: () => Promise<{ command: Command }>];

/** A command loads only when it runs, so `stop` never waits for the model's libraries. */
export const COMMANDS: Record<string, Row> = {
  demo: ["Drive a simulated robot in the built-in home", () => import("./commands/demo.ts")],
  assess: ["Decide on an instruction and plan it, moving nothing", () => import("./commands/assess.ts")],
  eval: ["Score a method on labelled cases", () => import("./commands/eval.ts")],
  calibrate: ["Set the confidence threshold from labelled cases", () => import("./commands/calibrate.ts")],
  drill: ["Run the fault drills on the simulator", () => import("./commands/drill.ts")],
  exercise: ["Practise catching wrong proposals", () => import("./commands/exercise.ts")],
  "map check": ["Validate a map", () => import("./commands/map-check.ts")],
  "model pull": ["Fetch the model and check its SHA-256", () => import("./commands/model-pull.ts")],
  init: ["Write a config, from questions or from flags", () => import("./commands/init.ts")],
  doctor: ["Check the installation, and say how to mend it", () => import("./commands/doctor.ts")],
  "calibrate-wheels": [
    "Find miswired wheels, and measure the robot",
    () => import("./commands/calibrate-wheels.ts"),
  ],
  jog: ["Drive slowly from the keyboard", () => import("./commands/jog.ts")],
  install: ["Install, upgrade or roll back the systemd service", () => import("./commands/install.ts")],
  bundle: ["Pack an archive for a robot with no network", () => import("./commands/bundle.ts")],
  run: ["Run the daemon in the foreground", () => import("./commands/run.ts")],
  arm: ["Allow motion, after every start and every stop", () => import("./commands/arm.ts")],
  ask: ["Give an instruction, or answer a question", () => import("./commands/ask.ts")],
  approve: ["Approve the proposal that is waiting", () => import("./commands/approve.ts")],
  prompt: ["Talk to a running daemon, a line at a time", () => import("./commands/prompt.ts")],
  stop: ["Stop the robot and disarm it", () => import("./commands/stop.ts")],
  cancel: ["Brake and end the trip, staying armed", () => import("./commands/cancel.ts")],
  resume: ["Propose what is left of a stopped trip", () => import("./commands/resume.ts")],
  status: ["Show the state, and after a stop how to go on", () => import("./commands/status.ts")],
  feed: ["Pass sensor readings to the daemon", () => import("./commands/feed.ts")],
  place: ["Mark a place as unavailable, or available again", () => import("./commands/place.ts")],
  reload: ["Read the map and policy again", () => import("./commands/reload.ts")],
  log: ["Print or export the journal", () => import("./commands/log.ts")],
  explain: ["Say why a trip was authorised, refused or stopped", () => import("./commands/explain.ts")],
  replay: [
    "Decide the journal's instructions again, and show what differs",
    () => import("./commands/replay.ts"),
  ],
  zero: ["Send the motor board a zero, with no daemon running", () => import("./commands/zero.ts")],
};

function overview(): string[] {
  const rows = Object.entries(COMMANDS).map(([name, [summary]]) => `  ${name.padEnd(16)} ${summary}`);
  const statuses =
    "Exit status: 0 done, 1 failed, 2 bad usage or a bad file, 3 a question, 4 rejected or refused.";
  return ["Usage: surefoot COMMAND [options]", "", ...rows, "", "Every command takes --help.", statuses];
}

async function dispatch(args: string[]): Promise<number> {
  if (args[0] === "help" && args.length > 1) return dispatch([...args.slice(1), "--help"]);
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const words = name.split(" ");
    if (!words.every((word, index) => args[index] === word)) continue;
    return (await load()).command.run(name, summary, args.slice(words.length));
  }
  if (args[0] === "--version") print(packageVersion());
  else if (args[0] === "help" || args.includes("--help") || args.includes("-h")) print(...overview());
  else
    throw new InputError(
      [args[0] ? `There is no command "${args[0]}".` : "Name a command.", ...overview()].join("\n"),
    );
  return EXIT.done;
}

/** Runs a command line. An error becomes a message and an exit status, never a stack trace. */
export async function runCommand(args: string[]): Promise<number> {
  try {
    return await dispatch(args);
  } catch (error) {
    warn(messageOf(error));
    return error instanceof InputError ? EXIT.badInput : EXIT.failed;
  }
}
