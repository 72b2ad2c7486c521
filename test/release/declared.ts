// What a built checkout declares: its commands, exports, config keys and routes.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { factsOfSchema } from "./facts.ts";

/** The standard output of each. */
export async function runCommands(checkout: string, lines: string[][]): Promise<string[]> {
  const args = [packageFile("test/release/run-commands.mjs"), checkout, JSON.stringify(lines)];
  return (await promisify(execFile)(process.execPath, args, { maxBuffer: 2 ** 24 })).stdout.split("\0");
}

export async function commandFacts(checkout: string): Promise<string[]> {
  const [overview] = await runCommands(checkout, [["--help"]]);
  const names = [...overview.matchAll(/^ {2}(\S+(?: \S+)?) {2}/gm)].map(([, name]) => name);
  const helps = await runCommands(
    checkout,
    names.map((name) => [...name.split(" "), "--help"]),
  );
  return names.flatMap((name, index) => [
    `surefoot ${name}: a command`,
    ...[...helps[index].matchAll(/^ {2}(?:(-\w), )?(--[\w-]+) (\S)?/gm)].flatMap(([, short, long, value]) =>
      [short, long]
        .filter(Boolean)
        .map((flag) => `surefoot ${name} ${flag}: ${value ? "takes a value" : "a switch"}`),
    ),
  ]);
}

export async function exportFacts(checkout: string): Promise<string[]> {
  const { bin, exports } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
  const library = await import(join(checkout, exports["."].default));
  const declarations = readFileSync(join(checkout, exports["."].types), "utf8");
  const names = [...declarations.matchAll(/(\w+)(?=,| \})/g)].map(([, name]) => name);
  return [
    ...Object.entries(bin).map(([name, path]) => `bin ${name}: ${path}`),
    ...Object.keys(exports).map((path) => `package ${path}: exported`),
    ...Object.entries(library).map(([name, value]) => `export ${name}: ${typeof value}`),
    ...Object.getOwnPropertyNames(library.Client.prototype).map((name) => `export Client.${name}: a method`),
    ...names.filter((name) => !(name in library)).map((name) => `export ${name}: a type`),
  ];
}

export function configFacts(configSchema): string[] {
  return factsOfSchema("config", z.toJSONSchema(configSchema, { io: "input" }), "in");
}

export function openApiFacts({ paths, components }): string[] {
  const jsonOf = (part) => part?.content?.["application/json"]?.schema ?? {};
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, route]) => {
      const name = `${method.toUpperCase()} ${path}`;
      const parameters = (route.parameters ?? []).filter((parameter) => parameter.name);
      const query = {
        properties: Object.fromEntries(parameters.map((parameter) => [parameter.name, parameter.schema])),
        required: parameters.filter(({ required }) => required).map((parameter) => parameter.name),
      };
      return [
        `${name}: least role ${route["x-least-role"]}`,
        `${name}: called ${route.operationId}`,
        `${name}: answers in ${Object.keys(route.responses[200].content)}`,
        ...factsOfSchema(name, query, "in"),
        ...factsOfSchema(`${name} <- `, jsonOf(route.requestBody), "in"),
        ...factsOfSchema(`${name} -> `, jsonOf(route.responses[200]), "out"),
      ];
    }),
  );
  return [
    ...routes,
    ...Object.entries(components.schemas).flatMap(([name, schema]) => factsOfSchema(name, schema, "out")),
  ];
}
