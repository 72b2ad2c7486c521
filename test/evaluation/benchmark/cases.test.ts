import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readCases } from "../../../daemon/evaluation/benchmark/cases.ts";
import { InputError } from "../../../daemon/platform/input-error.ts";
import { scratchFolder } from "../../support/built-daemon.ts";
import { clinicMap } from "../../support/clinic.ts";
import { HOME_FILE } from "../../support/home.ts";

const ROWS = [
  { query: "the café's sink", map: "clinic.json", decision: "execute", ground_truth: ["sink_k"] },
  { query: "a kiln", map: clinicMap, decision: " Reject", ground_truth: null },
];
const LINES = ROWS.map((row) => JSON.stringify(row));

function read(t, content, maps) {
  const folder = scratchFolder(t);
  writeFileSync(join(folder, "clinic.json"), JSON.stringify(clinicMap));
  writeFileSync(join(folder, "cases.txt"), content);
  return readCases(join(folder, "cases.txt"), maps);
}

for (const [form, content] of Object.entries({
  "JSON Lines": LINES.join("\n"),
  "UTF-16 with CRLF and blank lines": Buffer.from(`\ufeff${LINES.join("\r\n\r\n")}\r\n`, "utf16le"),
  "an array with a comment and a trailing comma": `// Ward cases\n[${LINES.join(",\n")},]`,
  "indented objects one after another": ROWS.map((row) => JSON.stringify(row, null, 2)).join("\n"),
  "a dataset": JSON.stringify({ dataset: ROWS }),
})) {
  test(`cases are read from ${form}`, (t) => {
    assert.deepEqual(
      read(t, content).map(({ id, query, decision, plans, map }) => [
        id,
        query,
        decision,
        plans,
        map.places.size,
      ]),
      [
        ["0", "the café's sink", "execute", [["sink_k"]], 27],
        ["1", "a kiln", "reject", [[]], 27],
      ],
    );
  });
}

test("one map can stand in for every case's own, or only for a missing one", (t) => {
  const content = `${LINES[1]}\n{"query": "a kiln", "decision": "reject"}`;
  const inHome = (maps) => read(t, content, maps).map(({ map }) => map.places.has("hall"));
  assert.deepEqual(inHome({ forAll: HOME_FILE }), [true, true]);
  assert.deepEqual(inHome({ whereMissing: HOME_FILE }), [false, true]);
});

const withSecond = (changes) => `${LINES[0]}\n${JSON.stringify({ ...ROWS[0], ...changes })}`;

for (const [fault, content, message] of [
  ["a cut line", `${LINES[0]}\n${LINES[0].slice(0, 20)}`, /not JSON or JSON Lines: .* line 2/],
  ["a spreadsheet", "query,decision\nsink,execute", /not JSON or JSON Lines: .* line 1/],
  ["no cases", "[]", /has no cases/],
  ["a repeated key", '{"query": "a", "query": "b"}', /repeats the key "query"/],
  ["an unknown decision", withSecond({ decision: "go" }), /line 2.*\n.*decision/],
  ["a misspelt stop", withSecond({ ground_truth: ["sink"] }), /line 2.*\n.*no room or object "sink"/],
  ["a trip with no stops", withSecond({ ground_truth: [] }), /needs its stops/],
  ["no map", withSecond({ map: undefined }), /line 2, has no map/],
]) {
  test(`a file with ${fault} is refused with its cause`, (t) => {
    assert.throws(
      () => read(t, content),
      (error) => error instanceof InputError && message.test(error.message),
    );
  });
}
