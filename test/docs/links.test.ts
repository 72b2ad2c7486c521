import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { packageFile } from "../../daemon/platform/package-root.ts";

const read = (path: string) => readFileSync(packageFile(path), "utf8");
const prose = (page: string) => read(page).replace(/^```.*?^```/gms, "");

function filesIn(folder: string, pattern: RegExp): string[] {
  const paths = readdirSync(packageFile(folder), { recursive: true });
  return paths.filter((path) => pattern.test(path)).map((path) => join(folder, path));
}

/** As GitHub makes them: a repeated heading gets -1, -2 and so on. */
function anchorsOf(page: string): string[] {
  const slugs = [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const repeats = slugs.slice(0, index).filter((earlier) => earlier === slug).length;
    return repeats > 0 ? `${slug}-${repeats}` : slug;
  });
}

function linksOf(page: string) {
  return [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

const PAGES = ["README.md", ...filesIn("docs", /\.md$/)];

test("every link and anchor in the manual and the README resolves", () => {
  const links = PAGES.flatMap(linksOf);
  assert.ok(links.length > PAGES.length);
  const broken = links.filter(
    ({ target, anchor }) =>
      !existsSync(packageFile(target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor)),
  );
  assert.deepEqual(broken, []);
});

test("every page that a message, a help text or the unit names exists", () => {
  const named = ["daemon", "drivers", "models", "systemd"]
    .flatMap((folder) => filesIn(folder, /\.(tsx?|service)$/))
    .flatMap((file) => read(file).match(/\bdocs\/[\w/-]+\.md/g) ?? []);
  assert.ok(named.length > 0);
  assert.deepEqual(
    named.filter((page) => !PAGES.includes(page)),
    [],
  );
});
