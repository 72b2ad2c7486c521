import assert from "node:assert/strict";
import { test } from "node:test";
import { RecordedAssessor } from "../../daemon/app/virtual-daemon.ts";
import { explain } from "../../daemon/journal/explain.ts";
import { replay } from "../../daemon/supervisor/records/replay.ts";
import { armedHome, HOME, homeSite, READINGS } from "../support/home.ts";

const home = await armedHome();
const ids = {};
for (const text of ["go to the sofa", "go to the piano", "go to the bed", "the guest bedroom"]) {
  ids[text] = (await home.go(text)).id;
  home.daemon.finishTrip();
}
home.supervisor.reload(homeSite({ policy: { places: { deny: ["kitchen"] } } }));
for (const text of ["go to the fridge", "go to the desk"]) ids[text] = (await home.go(text)).id;
home.motion.advance(2);
home.motion.requestStop("a child ran in");
home.motion.advance(1);

async function differences(site?, assessor = new RecordedAssessor(new Map())) {
  const results = [];
  for await (const result of replay(home.journal, site && { change: () => site, assessor }))
    results.push(result);
  assert.equal(results.length, 6);
  return results
    .filter((result) => !result.same)
    .map(({ text, after }) => [text, after.decision, after.gate]);
}

test("a journal decides the same again, under the policy that was in force each time", async () => {
  assert.deepEqual(await differences(), []);
});

test("under a new policy it shows what would change, from the recorded readings", async () => {
  assert.deepEqual(await differences(homeSite({ policy: { places: { deny: ["sofa"] } } })), [
    ["go to the sofa", "execute", "permitted-place"],
    ["go to the fridge", "execute", "passed"],
  ]);
});

test("under a new map or model it reads afresh", async () => {
  const config = { policy: { places: { deny: ["kitchen"] } } };
  const objects = [...HOME.objects, { id: "piano", type: "piano", position: { x: 4, y: 0 } }];
  const reader = new RecordedAssessor(READINGS);
  assert.deepEqual(await differences(homeSite(config, { objects }), reader), [
    ["go to the piano", "execute", "passed"],
  ]);

  const other = new RecordedAssessor(
    new Map([...READINGS, ["go to the sofa", READINGS.get("go to the piano")]]),
  );
  other.state = { ...other.state, sha256: "1".repeat(64) };
  assert.deepEqual(await differences(homeSite(config), other), [["go to the sofa", "reject", undefined]]);
});

test("explain says why a trip was authorised, refused or stopped", () => {
  const verdictOn = (text) => explain(home.journal, ids[text]).verdict;
  assert.match(verdictOn("go to the sofa"), /^Authorised: it had the approval of local.*completed/);
  assert.match(verdictOn("go to the piano"), /^Not authorised: the sentence was refused\..*piano/);
  assert.match(
    verdictOn("go to the fridge"),
    /^Not authorised: "fridge" is not a place that the policy permits$/,
  );
  assert.match(verdictOn("go to the desk"), /stopped \(operator\): a child ran in/);
  assert.equal(explain(home.journal, undefined).id, ids["go to the desk"]);
  assert.equal(explain(home.journal, "' OR 1=1 --"), undefined);
});
