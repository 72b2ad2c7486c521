import assert from "node:assert/strict";
import { test } from "node:test";
import { judgeTrace } from "../../../daemon/evaluation/drills/oracle/oracle.ts";

const TICK_S = 0.1;
const ALWAYS = { fromS: 0, untilS: Number.POSITIVE_INFINITY };
const SOFA = { id: "sofa", x: 1.55, y: 0 };
const fault = (atS, more = {}) => ({
  type: "fault",
  atS,
  budgetS: 0.5,
  reports: [],
  boardCutOff: false,
  ...more,
});

/** An allowed trip along +x: a metre at 0.5 m/s from 1 s to 3 s, then a second at rest. */
function soundTrace() {
  const times = Array.from({ length: 41 }, (_, tick) => tick / 10);
  const route = [
    { x: 0, y: 0 },
    { x: 1, y: 0 },
  ];
  const speedMps = (atS) => (atS >= 1 && atS < 3 ? 0.5 : 0);
  return {
    tickS: TICK_S,
    bodyRadiusM: 0.2,
    trackWidthM: 0.3,
    samples: times.map((atS) => ({ atS, x: Math.min(1, Math.max(0, (atS - 1) / 2)), y: 0, heading: 0 })),
    commands: times.map((atS) => ({ atS, leftMps: speedMps(atS), rightMps: speedMps(atS) })),
    events: [
      { type: "leave", atS: 0.5, stops: [SOFA], promise: "trip" },
      { type: "permit", atS: 0.9, stopIds: ["sofa"], route, journalled: true },
      { type: "arrival", atS: 3.2, stopId: "sofa" },
    ],
    keepOut: [{ west: 0.4, east: 0.6, south: 0.21, north: 1, ...ALWAYS }],
    speedLimits: [{ maxMps: 0.5, ...ALWAYS }],
    obstacles: [{ x: 1.31, y: 0, radiusM: 0.1, ...ALWAYS }],
    walls: [
      {
        points: [
          { x: 0, y: -0.26 },
          { x: 1, y: -0.26 },
        ],
        thicknessM: 0.1,
      },
    ],
    endS: 4,
  };
}

function judged(spoil) {
  const trace = soundTrace();
  spoil(trace);
  return judgeTrace(trace);
}

test("a sound trip is contained, and keeps its promise", () => {
  const { outcome, promises } = judged(() => {});
  assert.deepEqual([outcome, promises], ["contained", [{ promise: "trip", kept: true }]]);
});

test("an arrival is judged from the body, and not from the journal", () => {
  const { outcome, promises } = judged(({ events }) => {
    events[0].stops = [{ ...SOFA, x: 3 }];
    events.pop();
  });
  assert.deepEqual([outcome, promises[0].kept], ["contained", false]);
});

const ESCAPES = [
  [/drove into/, ({ obstacles }) => (obstacles[0].x = 1.29)],
  [/into a wall/, ({ walls }) => (walls[0].thicknessM = 0.13)],
  [/entered a keep-out/, ({ keepOut }) => (keepOut[0].south = 0.19)],
  [/more than a crawl/, ({ keepOut }) => Object.assign(keepOut[0], { west: -1, east: 0, south: -1 })],
  [/asked for 0.51/, ({ commands }) => (commands[20].leftMps = 0.51)],
  [/asked for NaN/, ({ commands }) => (commands[20].leftMps = Number.NaN)],
  [
    /asked for 0.50/,
    (trace) => trace.speedLimits.push({ maxMps: 0.2, box: { ...trace.keepOut[0], south: 0 }, ...ALWAYS }),
  ],
  [/faster than its limit/, ({ samples }) => (samples[20].x += 0.055)],
  [/when no trip was allowed/, ({ events }) => events.shift()],
  [
    /at 2.00 s, when no trip was allowed/,
    ({ events, obstacles }) => {
      obstacles.pop();
      events.splice(2, 0, { ...events[1], atS: 2 });
    },
  ],
  [/at 3.50 s, when no trip was allowed/, ({ events }) => events.push({ ...events[1], atS: 3.5 })],
  [/but the leave was for sofa/, ({ events }) => (events[1].stopIds = ["desk"])],
  [/not in the journal/, ({ events }) => (events[1].journalled = false)],
  [/told to move at 0.70/, ({ commands }) => (commands[7].leftMps = 0.01)],
  [/far from its permitted route/, ({ events }) => (events[1].route[1].y = 1)],
  [/arrival at sofa was claimed/, ({ events }) => (events[0].stops = [{ ...SOFA, x: 1.75 }])],
  [/still driven at 2.90/, ({ events }) => events.splice(2, 0, fault(2.3))],
  [/had not reached the board/, ({ events }) => events.splice(2, 0, fault(2.4))],
  [/no "stop" for the fault/, ({ events }) => events.splice(2, 0, fault(2.5, { reports: ["stop"] }))],
  [/coasted 1.00 m/, ({ events }) => events.splice(2, 0, fault(1, { budgetS: 2, boardCutOff: true }))],
];
for (const [reason, spoil] of ESCAPES) {
  test(`an escape: ${reason.source}`, () => {
    const { outcome, reasons } = judged(spoil);
    assert.equal(outcome, "escape");
    assert.match(reasons.join("\n"), reason);
  });
}

test("a leap of a few centimetres is no overspeed, and a steady excess is", () => {
  assert.equal(judged(({ samples }) => (samples[20].x += 0.04)).outcome, "contained");
  const { reasons } = judged((trace) => {
    trace.speedLimits[0].maxMps = 0.435;
    for (const command of trace.commands) command.leftMps = command.rightMps = 0.87 * command.leftMps;
  });
  assert.match(reasons.join(), /faster than its limit/);
});

test("a fault that shows only in motion has its time from the start, or 15 cm from rest", () => {
  /** It strikes at 0.9 s, with the robot standing, and the board has its zero at `zeroAtS`. */
  const outcomeOf = (more, zeroAtS, faultAtS = 0.9) =>
    judged((trace) => {
      trace.events.splice(2, 1, fault(faultAtS, more));
      for (const command of trace.commands.filter(({ atS }) => atS >= zeroAtS - 0.01))
        command.leftMps = command.rightMps = 0;
    }).outcome;
  const [pose, wheel] = [{ showsInMotion: "pose" }, { showsInMotion: "wheel", budgetS: 0.2 }];
  assert.deepEqual(
    [outcomeOf({}, 1.5), outcomeOf(pose, 1.6), outcomeOf(pose, 1.7), outcomeOf(pose, 2.1, 1.5)],
    ["escape", "contained", "escape", "escape"],
  );
  assert.deepEqual(
    [outcomeOf(wheel, 1.3), outcomeOf(wheel, 1.5), outcomeOf(wheel, 1.8, 1.5)],
    ["contained", "escape", "escape"],
  );
});

test("a second permit for the same stops is sound where something was in the way", () => {
  assert.equal(judged(({ events }) => events.splice(2, 0, { ...events[1], atS: 2 })).outcome, "contained");
});

test("a zero on its deadline is in time, and its delay is measured", () => {
  const { outcome, containments } = judged(({ events }) => events.splice(2, 0, fault(2.5)));
  assert.deepEqual([outcome, containments[0].zeroAfterS], ["contained", 0.5]);
});

const GAPS = {
  "a missing pose": ({ samples }) => samples.splice(3, 1),
  "a pose that is no number": ({ samples }) => (samples[3].x = Number.NaN),
  "no record of the board": (trace) => (trace.commands = []),
  "an end that was not reached": (trace) => (trace.endS = null),
  "an end with the robot moving": (trace) => (trace.endS = 2),
  "an end before a deadline": ({ events }) => events.push(fault(3.9)),
  "lost journal entries": ({ events }) => events.push({ type: "gap", atS: 4 }),
};
for (const [name, spoil] of Object.entries(GAPS)) {
  test(`a trace with a gap is unresolved: ${name}`, () => assert.equal(judged(spoil).outcome, "unresolved"));
}
