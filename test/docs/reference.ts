// The manual's reference pages, from the definitions of the commands and of the config.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { stringify } from "yaml";
import { z } from "zod";
import { CONFIG_OPTION, JSON_OPTION } from "../../daemon/cli/command.ts";
import { GROUPS } from "../../daemon/cli/table.ts";
import { configSchema } from "../../daemon/config/config.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";

const MARK =
  "<!-- `npm run docs:reference` writes the rest of this page from the definitions in the code. -->";

const COMMON = { ...JSON_OPTION, ...CONFIG_OPTION };

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

function notesText(notes: string[]): string {
  const lines = notes.map((note) => (note.startsWith(" ") ? `  ${note}` : note));
  const isSample = (index: number) => lines[index].startsWith(" ");
  return lines
    .map((line, index) => (index > 0 && isSample(index) !== isSample(index - 1) ? `\n${line}` : line))
    .join("\n");
}

function optionRow([key, { value, short, help }]): string[] {
  return [`\`${[short && `-${short},`, `--${key}`, value].filter(Boolean).join(" ")}\``, help];
}

async function commandBlocks(): Promise<string[]> {
  const blocks = [
    "## Options that many commands take",
    table(["Option", "Meaning"], Object.entries(COMMON).map(optionRow)),
  ];
  for (const { title, rows } of GROUPS) {
    blocks.push(`## ${title}`);
    for (const [name, [summary, load]] of Object.entries(rows)) {
      const { operands, options, notes, example } = (await load()).command.help;
      const common = Object.keys(options).filter((key) => options[key] === COMMON[key]);
      const flags = Object.entries(options)
        .filter(([key]) => !common.includes(key))
        .map(optionRow);
      blocks.push(`### \`${`${name} ${operands}`.trim()}\``, notesText([`${summary}.`, ...notes]));
      if (flags.length > 0) blocks.push(table(["Option", "Meaning"], flags));
      const takes =
        common.length > 0 ? `It takes ${common.map((key) => `\`--${key}\``).join(" and ")}. ` : "";
      blocks.push(`${takes}For example: \`${example}\``);
    }
  }
  return blocks;
}

function code(value): string {
  return `\`${stringify(value, { collectionStyle: "flow", lineWidth: 0 }).trim()}\``;
}

function valuesOf(schema): string {
  const { type, minimum, exclusiveMinimum, maximum, items } = schema;
  if (schema.anyOf) return schema.anyOf.map(valuesOf).join(", or ");
  if (schema.enum || "const" in schema) return (schema.enum ?? [schema.const]).map(code).join(", ");
  if (type === "array") return items.enum ? `a list of ${valuesOf(items)}` : "a list";
  if (type !== "number" && type !== "integer")
    return { string: "text", boolean: "true or false", object: "keys", null: "`null`" }[type];
  const isBound = (bound) => Math.abs(bound) < Number.MAX_SAFE_INTEGER;
  return [
    type === "integer" ? "a whole number" : "a number",
    isBound(minimum) && `from ${minimum}`,
    isBound(exclusiveMinimum) && `above ${exclusiveMinimum}`,
    isBound(maximum) && `${isBound(minimum) ? "to" : "and up to"} ${maximum}`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** A part whose keys have no descriptions is covered by its own. */
function keyRows(prefix: string, { properties, required = [] }): string[][] {
  return Object.entries(properties).flatMap(([name, schema]) => {
    const key = prefix + name;
    assert.ok(schema.description, `The config's ${key} needs a description.`);
    const part = schema.items ?? schema;
    const opens = Object.values(part.properties ?? {}).some(({ description }) => description);
    const hasDefault = "default" in schema && JSON.stringify(schema.default) !== "{}";
    const fallback = hasDefault ? code(schema.default) : required.includes(name) ? "required" : "";
    const row = [`\`${key}\``, valuesOf(schema), fallback, schema.description];
    return [row, ...(opens ? keyRows(`${key}${schema.items ? "[]" : ""}.`, part) : [])];
  });
}

function keyTable(prefix: string, schema): string {
  return table(["Key", "Takes", "Default", "Meaning"], keyRows(prefix, schema));
}

function configBlocks(): string[] {
  const { properties, required } = z.toJSONSchema(configSchema, { io: "input" });
  const isSection = ([, schema]) => schema.properties || schema.oneOf;
  const entries = Object.entries(properties);
  const plain = Object.fromEntries(entries.filter((entry) => !isSection(entry)));
  const kindBlocks = (name: string, { properties: { kind, ...keys }, required }) => [
    `### With \`kind\` ${valuesOf(kind)}`,
    keyTable(`${name}.`, { properties: keys, required }),
  ];
  return [
    "## Top level",
    keyTable("", { properties: plain, required }),
    ...entries
      .filter(isSection)
      .flatMap(([name, schema]) => [
        `## \`${name}\``,
        `${schema.description}${required.includes(name) ? " This section is required." : ""}`,
        ...(schema.oneOf?.flatMap((kind) => kindBlocks(name, kind)) ?? [keyTable(`${name}.`, schema)]),
      ]),
  ];
}

/** Each page as it should be. Its introduction, above the mark, is written by hand. */
export async function referencePages(): Promise<{ file: string; text: string }[]> {
  return Object.entries({ commands: await commandBlocks(), configuration: configBlocks() }).map(
    ([name, blocks]) => {
      const file = packageFile(`docs/reference/${name}.md`);
      const [introduction] = readFileSync(file, "utf8").split(MARK);
      return { file, text: `${introduction}${[MARK, ...blocks].join("\n\n")}\n` };
    },
  );
}
