import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { summariseDay } from "../../daemon/journal/day-summary.ts";
import { openJournal } from "../../daemon/journal/journal.ts";
import { readJournal } from "../../daemon/journal/reader.ts";
import { scratchFolder } from "../support/built-daemon.ts";
import { armedHome } from "../support/home.ts";

test("a day's trips, distance, questions, refusals, stops and unknown words", async (t) => {
  const file = join(scratchFolder(t), "journal.sqlite");
  const home = await armedHome({ journal: openJournal(file) });
  let drivenM = 0;
  let last = home.motion.simulator.truePose;
  home.motion.simulator.onCommand = () => {
    drivenM += home.gapM(last);
    last = home.motion.simulator.truePose;
  };
  await home.go("go to the sofa");
  home.daemon.finishTrip();
  for (const text of ["go to the piano", "go to the piano", "go to the bed", "go to the desk"])
    await home.go(text);
  home.motion.advance(3);
  home.supervisor.stop("enough");
  home.motion.advance(2);
  await home.go("go to the fridge");

  const day = new Date(home.rows()[0].at).toLocaleDateString("sv");
  const { distanceM, ...counts } = summariseDay(readJournal(file), day);
  assert.deepEqual(counts, {
    day,
    instructions: 6,
    trips: { completed: 1, stopped: 1 },
    questions: 1,
    refusals: [
      { cause: "not-on-the-map", label: "No such place on the map", count: 2 },
      { cause: "armed", label: "The robot was disarmed", count: 1 },
    ],
    stops: [{ cause: "operator", label: "A person stopped it", count: 1 }],
    unknownWords: [{ word: "piano", count: 2 }],
  });
  assert.ok(drivenM > 2 && Math.abs(distanceM - drivenM) < 0.3, `${distanceM} against ${drivenM}`);
  for (const days of [-1, 1]) {
    const other = new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);
    assert.equal(summariseDay(readJournal(file), other).instructions, 0);
  }
});
