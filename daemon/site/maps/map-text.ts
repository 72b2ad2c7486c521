// Writes changes into a map's text, and leaves the rest as it was typed: comments, spacing and unknown keys.
import { isDeepStrictEqual } from "node:util";
import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import type { Renaming } from "../../core/world/edit-schema.ts";
import type { SemanticMap } from "../../core/world/map-schema.ts";
import type { Nested } from "./nested.ts";

type Fields = Record<string, unknown>;
type Item = Fields & { id: string };

const LISTS = ["rooms", "objects", "zones", "walls"] as const;

function oneLine(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const said = Object.entries(value).filter(
    ([, field]) => field !== undefined && !isDeepStrictEqual(field, []),
  );
  return `{ ${said.map(([key, field]) => property(key, field)).join(", ")} }`;
}

function property(key: string, value: unknown): string {
  return `${JSON.stringify(key)}: ${oneLine(value)}`;
}

function textOf(text: string, node: Node): string {
  return text.slice(node.offset, node.offset + node.length);
}

function withoutComma(gap: string): string {
  const scanner = createScanner(gap, true);
  scanner.scan();
  return gap.slice(0, scanner.getTokenOffset()) + gap.slice(scanner.getPosition());
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

/** An array's or an object's text, with each member rewritten or dropped, and others added at the end. */
function withMembers(
  text: string,
  node: Node,
  rewrite: (member: Node) => string | undefined,
  added: string[],
): string {
  const members = node.children ?? [];
  const texts = members.map(rewrite);
  if (added.length === 0 && members.every((member, index) => texts[index] === textOf(text, member))) {
    return textOf(text, node);
  }
  let toCome = texts.filter((kept) => kept !== undefined).length + added.length;
  const withComma = (member: string): string => (--toCome > 0 ? `${member},` : member);
  let [body, position] = ["", node.offset + 1];
  for (const [index, member] of members.entries()) {
    const gap = withoutComma(text.slice(position, member.offset));
    const kept = texts[index];
    if (kept !== undefined) body += gap + withComma(kept);
    else if (gap.trim() !== "") body += gap;
    position = member.offset + member.length;
  }
  const end = node.offset + node.length - 1;
  const tail = withoutComma(text.slice(position, end));
  const [last, indent] = [members.at(-1), indentAt(text, node.offset)];
  const isInline = last !== undefined && !tail.includes("\n");
  const before = isInline ? " " : `\n${last ? indentAt(text, last.offset) : `${indent}  `}`;
  const closing = last || added.length === 0 ? tail.slice(tail.trimEnd().length) : `\n${indent}`;
  body += tail.trimEnd() + added.map((member) => before + withComma(member)).join("") + closing;
  // A dropped member leaves its line blank where a comment stood before it.
  return `${text[node.offset]}${body.replace(/\n[ \t]+(?=\n)/g, "")}${text[end]}`;
}

/** `changes` holds the new text of each key's value, or undefined to drop the key. */
function withFields(text: string, object: Node, changes: Map<string, string | undefined>): string {
  const parts = (member: Node): [Node, Node] => member.children as [Node, Node];
  const present = new Set((object.children ?? []).map((member) => parts(member)[0].value));
  const added = [...changes].flatMap(([key, value]) =>
    value === undefined || present.has(key) ? [] : `${JSON.stringify(key)}: ${value}`,
  );
  const rewrite = (member: Node): string | undefined => {
    const [key, value] = parts(member);
    if (!changes.has(key.value)) return textOf(text, member);
    const next = changes.get(key.value);
    return next && text.slice(member.offset, value.offset) + next;
  };
  return withMembers(text, object, rewrite, added);
}

/** Goes into a value that is an object too, such as a position, which may have keys of its own. */
function objectText(text: string, object: Node, before: Fields, after: Fields): string {
  const valueText = (key: string): string | undefined => {
    const node = findNodeAtLocation(object, [key]);
    if (after[key] === undefined) return undefined;
    return node?.type === "object" && before[key] !== undefined
      ? objectText(text, node, before[key] as Fields, after[key] as Fields)
      : oneLine(after[key]);
  };
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => !isDeepStrictEqual(before[key], after[key]),
  );
  return withFields(text, object, new Map(changed.map((key) => [key, valueText(key)])));
}

/** The items keep the file's order, and new ones go last. */
function listText(text: string, list: Node, before: Item[], after: Item[], renamed: Renaming[]): string {
  const unwritten = new Map(after.map((item) => [item.id, item]));
  const newIds = new Map(renamed.map(({ from, to }) => [from, to]));
  const taken = new Set(newIds.values());
  const rewritten = new Map(
    (list.children ?? []).map((node, index) => {
      const old = before[index] as Item;
      const id = newIds.get(old.id) ?? (taken.has(old.id) ? undefined : old.id);
      const item = id === undefined ? undefined : unwritten.get(id);
      if (item) unwritten.delete(item.id);
      return [node, item && objectText(text, node, old, item)];
    }),
  );
  return withMembers(text, list, (node) => rewritten.get(node), [...unwritten.values()].map(oneLine));
}

function newList(items: string[]): string {
  return `[\n    ${items.join(",\n    ")}\n  ]`;
}

function treeOf(text: string): Node {
  return parseTree(text, [], { allowTrailingComma: true }) as Node;
}

function withTopLevel(text: string, root: Node, changes: Map<string, string | undefined>): string {
  return withNode(text, root, withFields(text, root, changes));
}

/** Sets keys at the top level, and drops those whose value is undefined. */
export function withKeys(text: string, fields: Fields): string {
  const changes = Object.entries(fields).map(
    ([key, value]) => [key, value === undefined ? undefined : oneLine(value)] as const,
  );
  return withTopLevel(text, treeOf(text), new Map(changes));
}

function withNode(text: string, node: Node, replacement: string): string {
  return text.slice(0, node.offset) + replacement + text.slice(node.offset + node.length);
}

/** Takes an item out of a place, and with it a list that it leaves empty. Gives the item's text too. */
function takenOut(text: string, { path, index, id }: Nested): [rest: string, item: string] {
  const list = findNodeAtLocation(treeOf(text), path) as Node;
  const [item, place] = [list.children?.[index] as Node, list.parent?.parent as Node];
  const rest = withMembers(text, list, (node) => (node === item ? undefined : textOf(text, node)), []);
  const kept = /^\[\s*\]$/.test(rest) ? undefined : rest;
  return [
    withNode(text, place, withFields(text, place, new Map([[path[2], kept]]))),
    withFields(text, item, new Map([["id", JSON.stringify(id)]])),
  ];
}

/** Moves zones and walls from inside places to the map's own lists, where an edit finds them. */
export function withNestedAtTop(original: string, nested: Nested[]): string {
  let text = original;
  const moved = new Map<string, string[]>();
  // From the last, so that the others keep their indexes.
  for (const found of nested.toReversed()) {
    const [rest, item] = takenOut(text, found);
    moved.set(found.path[2], [item, ...(moved.get(found.path[2]) ?? [])]);
    text = rest;
  }
  const root = treeOf(text);
  const lists = [...moved].map(([key, items]): [string, string] => {
    const list = findNodeAtLocation(root, [key]);
    return [key, list ? withMembers(text, list, (node) => textOf(text, node), items) : newList(items)];
  });
  return withTopLevel(text, root, new Map(lists));
}

/** `text` must be the valid map `before`. */
export function withDocument(
  text: string,
  before: SemanticMap,
  after: SemanticMap,
  renamed: Renaming[],
): string {
  const root = treeOf(text);
  const changes = new Map<string, string | undefined>();
  for (const key of LISTS) {
    const [list, items] = [findNodeAtLocation(root, [key]), after[key] ?? []];
    const among = key === "rooms" || key === "objects" ? "places" : key;
    const own = renamed.filter((renaming) => renaming.among === among);
    if (list) changes.set(key, listText(text, list, before[key] ?? [], items, own));
    else if (items.length > 0) changes.set(key, newList(items.map(oneLine)));
  }
  if (!isDeepStrictEqual(before.retired_ids, after.retired_ids))
    changes.set("retired_ids", after.retired_ids && oneLine(after.retired_ids));
  return withTopLevel(text, root, changes);
}
