// Samples of what test/bench/localize.ts measures in full.
import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { WallField } from "../../../daemon/core/localize/wall-field.ts";
import { loadRosMap } from "../../../daemon/site/maps/ros-map.ts";
import * as run from "./recording.ts";

describe("a real robot's recording", { skip: run.needsRecording }, () => {
  let field: WallField;
  let lines: run.Line[];
  const everyNthStart = (nth: number) =>
    run.startingPoints(lines, 60).filter((_, index) => index % nth === 0);
  before(() => {
    field = new WallField(loadRosMap(run.LASER_MAP));
    lines = run.readRecording();
  });

  function assertTracks(spoilt: run.Line[], medianM: number, p95M: number): void {
    const { errorsM, lostScans } = run.track(field, spoilt);
    assert.equal(lostScans, 0);
    assert.ok(run.quantile(errorsM, 0.5) <= medianM, `median ${run.quantile(errorsM, 0.5)}`);
    assert.ok(run.quantile(errorsM, 0.95) <= p95M, `p95 ${run.quantile(errorsM, 0.95)}`);
  }

  test("is tracked to 3 cm and 8 cm, and never lost", () => assertTracks(lines, 0.03, 0.08));

  test("is tracked to 6 cm and 15 cm with scans a metre apart, poor odometry and people in the way", () => {
    assertTracks(run.withPeople(run.withPoorOdometry(run.sparse(lines, 0.9), 1), 1), 0.06, 0.15);
  });

  test("is lost within ten scans of being mirrored, carried 2 m, or its odometry leaping", () => {
    for (const rest of everyNthStart(20)) {
      const mirroredLater = [...rest.slice(0, 1), ...run.mirrored(rest.slice(1))];
      for (const spoilt of [mirroredLater, run.carried(rest), run.withOdometryLeap(rest)]) {
        assert.ok(run.scansUntilLost(field, spoilt) <= 10, `from t = ${rest[0].t}`);
      }
    }
  });

  test("is found within 10 m with no start", () => {
    for (const rest of everyNthStart(70)) {
      const found = run.findFrom(field, rest, 10);
      assert.ok(found && found.errorM < 0.25, `from t = ${rest[0].t}: ${JSON.stringify(found)}`);
    }
  });

  test("is found again after it was lost", () => {
    const { errorsM, lostScans } = run.track(field, run.withOdometryLeap(lines.slice(0, 80)));
    assert.ok(lostScans > 0);
    assert.ok(errorsM.at(-1) < 0.1);
  });
});
