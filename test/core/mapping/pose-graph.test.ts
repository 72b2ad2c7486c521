import assert from "node:assert/strict";
import { test } from "node:test";
import { distanceM } from "../../../daemon/core/geometry/geometry.ts";
import { composed, Keyframe, ORIGIN, offsetOf, poseOf } from "../../../daemon/core/mapping/keyframe.ts";
import {
  applied,
  diagonal,
  type Matrix,
  mapped,
  product,
  transposed,
  type Vector,
  vectorSum,
} from "../../../daemon/core/mapping/matrix.ts";
import { edgeOf, PoseGraph } from "../../../daemon/core/mapping/pose-graph.ts";
import { SparseSystem } from "../../../daemon/core/mapping/sparse-system.ts";
import { viewOf } from "../../../daemon/core/mapping/view.ts";
import { Dice } from "../../../drivers/simulator/dice.ts";

const COVARIANCE = diagonal(0.02 ** 2, 0.01 ** 2);

/** Forty steps of a metre round a circle, each measured with a veer, and the edge that closes it. */
function circle() {
  const graph = new PoseGraph();
  const step = { x: 1, y: 0, heading: Math.PI / 20 };
  const measured = { ...step, heading: step.heading + 0.005 };
  const blank = viewOf({ sensor: ORIGIN, returns: [] }, []);
  const [keyframes, truths] = [[new Keyframe(blank, 0, ORIGIN)], [ORIGIN]];
  graph.add(keyframes[0]);
  for (let index = 1; index <= 40; index += 1) {
    keyframes.push(new Keyframe(blank, index, composed(keyframes[index - 1].pose, measured)));
    truths.push(composed(truths[index - 1], step));
    graph.add(keyframes[index]);
    graph.join(edgeOf("step", keyframes[index - 1], keyframes[index], measured, COVARIANCE));
  }
  const worstM = () => Math.max(...keyframes.map(({ pose }, index) => distanceM(pose, truths[index])));
  return {
    graph,
    keyframes,
    worstM,
    closure: edgeOf("closure", keyframes[0], keyframes[40], ORIGIN, COVARIANCE),
  };
}

test("sparse equations give back the answer that they were made from", () => {
  const dice = new Dice(1, "equations");
  const numbers = (length: number) => Array.from({ length }, () => dice.around(0, 1)) as unknown;
  const answers = Array.from({ length: 30 }, () => numbers(3) as Vector);
  const system = new SparseSystem<number>();
  for (const [key, answer] of answers.entries()) system.add(key, diagonal(1, 1), answer);
  for (let count = 0; count < 70; count += 1) {
    const one = count % 30;
    const other = (one + 1 + Math.floor(dice.between(0, 29))) % 30;
    const [a, b] = [numbers(9) as Matrix, numbers(9) as Matrix];
    const measured = vectorSum(applied(transposed(a), answers[one]), applied(transposed(b), answers[other]));
    system.add(one, mapped(diagonal(1, 1), a), applied(a, measured));
    system.add(other, mapped(diagonal(1, 1), b), applied(b, measured));
    system.couple(one, other, product(a, transposed(b)));
  }
  const solved = system.solve();
  for (const [key, answer] of answers.entries()) {
    assert.ok(Math.hypot(...vectorSum(solved.get(key), answer, -1)) < 1e-9);
  }
});

test("a closure spreads the drift round the loop, and the first keyframe stays put", () => {
  const { graph, keyframes, worstM, closure } = circle();
  assert.ok(worstM() > 1);
  graph.join(closure);
  graph.optimise([closure]);
  assert.ok(worstM() < 0.05, `${worstM()} m`);
  assert.deepEqual(keyframes[0].pose, ORIGIN);
});

test("a false loop gives way to the other edges", () => {
  const { graph, keyframes, worstM, closure } = circle();
  graph.join(closure);
  graph.optimise([closure]);
  graph.join(edgeOf("loop", keyframes[10], keyframes[30], ORIGIN, COVARIANCE));
  graph.optimise();
  assert.ok(worstM() < 0.05, `${worstM()} m`);
});

test("a pose that was placed on a keyframe keeps its place when that is folded and a loop closes", () => {
  const { graph, keyframes, closure } = circle();
  const marked = { anchor: keyframes[30].anchor, offset: { x: 0.5, y: 0.2, heading: 1 } };
  const before = poseOf(marked);
  const fromHost = offsetOf(keyframes[29].pose, before);
  graph.fold(keyframes[30], keyframes[29]);
  graph.join(closure);
  graph.optimise([closure]);
  assert.equal(graph.has(keyframes[30]), false);
  assert.ok(distanceM(poseOf(marked), before) > 0.5);
  assert.ok(distanceM(offsetOf(keyframes[29].pose, poseOf(marked)), fromHost) < 1e-9);
});
