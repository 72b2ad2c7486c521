import { parseArgs } from "node:util";
import type { Pose } from "../core/geometry/geometry.ts";
import { InputError, messageOf } from "../platform/input-error.ts";
import { print } from "../platform/terminal.ts";

export const EXIT = { done: 0, failed: 1, badInput: 2, clarify: 3, refused: 4 } as const;

/** An option with a `value` takes one, which the help shows under that name. */
export type Options = Record<string, { help: string; value?: string; short?: string }>;

export type Values<Given extends Options> = {
  [Name in keyof Given]?: Given[Name] extends { value: string } ? string : boolean;
};

/** What `--help` and the manual's reference say of a command. A note that is indented is a sample. */
export interface Help {
  operands: string;
  options: Options;
  notes: string[];
  example: string;
}

export interface Command {
  help: Help;
  /** Takes the words after the command's name, and gives the exit status. */
  run(name: string, summary: string, args: string[]): Promise<number>;
}

export const CONFIG_OPTION = {
  config: {
    value: "FILE",
    help: "the daemon's config; by default ./surefoot.yaml, then /etc/surefoot/surefoot.yaml",
  },
} as const;
export const JSON_OPTION = { json: { help: "print JSON, and nothing else, on standard output" } } as const;

interface Definition<Given extends Options> {
  /** What follows the name: "TEXT", "[ID]". */
  operands?: string;
  /** The fewest and the most words. */
  count?: [number, number];
  options: Given;
  notes?: string[];
  example: string;
  run(values: Values<Given>, operands: string[]): Promise<number>;
}

/** "--at -1,2,0" would otherwise be read as two options. */
function joinNegativeValues(args: string[], options: Options): string[] {
  const joined: string[] = [];
  for (const arg of args) {
    const previous = joined.at(-1) ?? "";
    const isValue = /^-[\d.]/.test(arg) && previous.startsWith("--") && options[previous.slice(2)]?.value;
    if (isValue) joined[joined.length - 1] = `${previous}=${arg}`;
    else joined.push(arg);
  }
  return joined;
}

function helpRows(options: Options): string[] {
  const rows = Object.entries(options).map(([key, { value = "", short, help }]) => ({
    flag: `${short ? `-${short}, ` : ""}--${key} ${value}`,
    help,
  }));
  const width = Math.max(...rows.map(({ flag }) => flag.length));
  return rows.map(({ flag, help }) => `  ${flag.padEnd(width)}  ${help}`);
}

export function defineCommand<const Given extends Options>(definition: Definition<Given>): Command {
  const { operands = "", count: [fewest, most] = [0, 0], notes = [], example } = definition;
  const options: Options = { ...definition.options, help: { help: "show this help" } };
  return {
    help: { operands, options: definition.options, notes, example },
    async run(name: string, summary: string, args: string[]): Promise<number> {
      const usage = `Usage: ${["surefoot", name, operands, "[options]"].filter(Boolean).join(" ")}`;
      const misuse = (problem: string): InputError =>
        new InputError(`${problem}\n${usage}\nExample: ${example}`);
      let parsed: { values: Record<string, unknown>; positionals: string[] };
      try {
        const types = Object.entries(options).map(([key, { value, short }]) => [
          key,
          { type: value ? "string" : "boolean", ...(short && { short }) },
        ]);
        const spec = { ...Object.fromEntries(types), help: { type: "boolean", short: "h" } };
        parsed = parseArgs({
          args: joinNegativeValues(args, options),
          options: spec,
          allowPositionals: true,
        });
      } catch (error) {
        throw misuse(messageOf(error));
      }
      if (parsed.values.help) {
        print(usage, "", `${summary}.`, ...notes, "", ...helpRows(options), "", `Example: ${example}`);
        return EXIT.done;
      }
      if (parsed.positionals.length < fewest) throw misuse(`Expected ${operands}.`);
      if (parsed.positionals.length > most) throw misuse(`Unexpected "${parsed.positionals[most]}".`);
      return definition.run(parsed.values as Values<Given>, parsed.positionals);
    },
  };
}

/** Reads "1.5,-2" for the form "X,Y". */
export function parseNumbers(option: string, form: string, text: string): number[] {
  const numbers = text
    .split(",")
    .map((part) => (/^\s*[-+\d.e]+\s*$/i.test(part) ? Number(part) : Number.NaN));
  if (numbers.length === form.split(",").length && numbers.every(Number.isFinite)) return numbers;
  throw new InputError(`--${option} takes ${form} in plain numbers, not "${text}".`);
}

export function parsePose(option: string, text: string): Pose {
  const [x, y, heading] = parseNumbers(option, "X,Y,HEADING", text) as [number, number, number];
  // Larger than a full turn, it is almost surely in degrees, and the robot would set off the wrong way.
  if (Math.abs(heading) > 6.3)
    throw new InputError(`--${option} takes its heading in radians: 90 degrees is 1.57.`);
  return { x, y, heading };
}

export function parseCount(option: string, text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InputError(`--${option} takes a whole number above zero, not "${text}".`);
}
