import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { InputError } from "./input-error.ts";
import { readTextFile } from "./text-file.ts";

export interface JsonRows {
  rows: { value: unknown; line: number }[];
  /** The rows came wrapped as `{"dataset": [...]}`. */
  isDataset: boolean;
}

function repeatedKey(node: Node): Node | undefined {
  const children = node.children ?? [];
  const keys = node.type === "object" ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const names = keys.map((key) => key.value);
  return keys.find((key, at) => names.indexOf(key.value) < at) ?? children.map(repeatedKey).find(Boolean);
}

/** The rows of a file, whatever it is called: values one after another, an array, or a `dataset`. */
export function readJsonRows(file: string): JsonRows {
  // Inside one more array, JSON Lines is JSON that lacks only its commas.
  const text = `[${readTextFile(file)}\n]`;
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map((match) => match.index + 1)].slice(0, -1);
  const lineOf = (offset: number): number => lineStarts.findLastIndex((start) => start <= offset) + 1;
  const errors: ParseError[] = [];
  const top = parseTree(text, errors, { allowTrailingComma: true })?.children ?? [];

  const rowStarts = new Set(top.map((node) => node.offset));
  const error = errors.find(
    ({ error, offset }) => printParseErrorCode(error) !== "CommaExpected" || !rowStarts.has(offset),
  );
  if (error) {
    const problem = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    const found = JSON.stringify(
      text.slice(error.offset, Math.min(error.offset + 20, text.length - 2)).split("\n")[0],
    );
    throw new InputError(
      `${file} is not JSON or JSON Lines: ${problem} at line ${lineOf(error.offset)} (found ${found}).`,
    );
  }
  const repeated = top.map(repeatedKey).find(Boolean);
  if (repeated) {
    throw new InputError(`${file} repeats the key "${repeated.value}" at line ${lineOf(repeated.offset)}.`);
  }

  const only = top.length === 1 ? top[0] : undefined;
  const dataset = only && findNodeAtLocation(only, ["dataset"]);
  const list = [dataset, only].find((node) => node?.type === "array");
  return {
    rows: (list?.children ?? top).map((node) => ({ value: getNodeValue(node), line: lineOf(node.offset) })),
    isDataset: dataset?.type === "array",
  };
}
