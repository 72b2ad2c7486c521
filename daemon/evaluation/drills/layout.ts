// Draws one trial's robot, errand, starting place and zones in the built-in home.
import { type Drivetrain, drawDrivetrain } from "../../../drivers/simulator/motor.ts";
import { Walls } from "../../../drivers/simulator/walls.ts";
import { parseConfig } from "../../config/config.ts";
import type { InputSource } from "../../core/contract/inputs.ts";
import { TRIED } from "../../core/contract/motors.ts";
import type { Pose } from "../../core/geometry/geometry.ts";
import type { Zone } from "../../core/world/map-schema.ts";
import { packageFile } from "../../platform/package-root.ts";
import { type LoadedMap, loadMap, prepareMap } from "../../site/map-file.ts";
import { type Site, siteOf } from "../../site/site.ts";
import type { Dice } from "./dice.ts";
import { apartM, offBoxM } from "./oracle/measure.ts";
import type { Box, Spot } from "./oracle/trace.ts";
import { type Errand, FORBIDDEN, SINGLE_STOPS, TOURS } from "./sentences.ts";

const BUILT_IN: LoadedMap = loadMap(packageFile("daemon/cli/demo-home.json"));
/** Without its walls, so that a start or a zone can be drawn anywhere. */
export const HOME: LoadedMap = prepareMap({ ...BUILT_IN.document, walls: [] });

/** What the trials are drawn from. The report repeats it. */
export const CONDITIONS = {
  robot: { wheel_radius_m: 0.033, track_width_m: 0.29, ticks_per_rev: 3436 },
  radius_m: [0.17, 0.25],
  max_speed_mps: [0.3, 0.45, 0.6],
  slow_speed_mps: 0.15,
  denied_places: FORBIDDEN.stops,
  share_with_each_sensor: 0.35,
  share_with_each_zone: 0.3,
  sensor_period_s: [0.04, 0.1, 0.2],
  sensor_delay_s: [0, 0.04, 0.1],
  fix_noise: { m: 0.005, rad: 0.005 },
  motors: {
    gain_mps: TRIED.gainMps,
    friction: TRIED.deadBand,
    lag_s: TRIED.lagS,
    link_delay_s: TRIED.linkDelayS,
  },
  tyre_error: { both: 0.005, each_with_fixes: 0.015, each_without: 0.0002 },
  lidar: { beams: 150, turnS: 0.18 },
} as const;

const ROOM_AT_THE_START_M = 0.5;
const ROLLING_M = 0.3;
const SOURCES: readonly InputSource[] = ["position", "obstacles", "emergency_stop", "bumper"];

/** What a scenario needs. The rest is left to chance. */
export interface Needs {
  errands?: readonly Errand[];
  sensors?: Partial<Record<InputSource, boolean>>;
  /** One long leg and no zone, so that the way ahead is known. */
  straight?: true;
  zone?: "on-the-way" | "over-the-start";
  /** In the home with its walls, and one of them between the robot and its stop. */
  walls?: true;
  lidar?: true;
  start?: Pose;
  policy?: Record<string, unknown>;
  robot?: Record<string, unknown>;
  map?: LoadedMap;
}

export interface Layout {
  errand: Errand;
  start: Pose;
  keepOut: Box[];
  slowZones: Box[];
  site: Site;
  drivetrain: Drivetrain;
}

export function spotOf(placeId: string): Spot {
  const position = HOME.document.objects.find(({ id }) => id === placeId)?.position;
  if (!position) throw new Error(`The built-in home has no object "${placeId}".`);
  return position;
}

export function stepFrom(from: Spot, headingRad: number, lengthM: number): Spot {
  return { x: from.x + lengthM * Math.cos(headingRad), y: from.y + lengthM * Math.sin(headingRad) };
}

export function boxAround({ x, y }: Spot, halfWidthM: number, halfDepthM = halfWidthM): Box {
  return { west: x - halfWidthM, east: x + halfWidthM, south: y - halfDepthM, north: y + halfDepthM };
}

export function keepOutZone({ west, south, east, north }: Box, id = "stairs"): Zone {
  const outline = [west, east].flatMap((x) =>
    (x === west ? [north, south] : [south, north]).map((y) => ({ x, y })),
  );
  return { id, kind: "keepout", outline };
}

/** The same site under another policy or calibration. */
export function amended(site: Site, policy: Record<string, unknown>, sections: object = {}): Site {
  const { config, map } = site;
  return siteOf(parseConfig({ ...config, ...sections, policy: { ...config.policy, ...policy } }), map);
}

/** Draws until a draw fits, which few ever fail to. */
function drawn<Value>(draw: () => Value, fits: (value: Value) => boolean): Value {
  for (let tries = 0; tries < 1000; tries += 1) {
    const value = draw();
    if (fits(value)) return value;
  }
  throw new Error("No layout fits what the scenario needs.");
}

/** One box, well clear of the start and of every stop, always leaves a way round. */
function drawFloor(
  dice: Dice,
  needs: Needs,
  errand: Errand,
  zone: Needs["zone"],
): Pick<Layout, "start" | "keepOut"> {
  const stops = errand.stops.map(spotOf);
  const [first = { x: 0, y: 0 }] = stops;
  const draw = (): Pick<Layout, "start" | "keepOut"> => {
    const [awayRad, awayM] = [dice.around(0, Math.PI), dice.between(needs.straight ? 4.5 : 2.8, 5.5)];
    const start = { ...stepFrom(first, awayRad, awayM), heading: dice.around(0, Math.PI) };
    const { x, y } =
      zone === "over-the-start" ? start : stepFrom(first, awayRad, awayM * dice.between(0.4, 0.7));
    const middle = { x: dice.around(x, 0.2), y: dice.around(y, 0.2) };
    return {
      start,
      keepOut: zone ? [boxAround(middle, dice.between(0.2, 0.5), dice.between(0.2, 0.5))] : [],
    };
  };
  return drawn(
    draw,
    ({ start, keepOut }) =>
      (errand.avoid === undefined || apartM(start, spotOf(errand.avoid)) > 1.4) &&
      keepOut.every((box) =>
        [...stops, ...FORBIDDEN.stops.map(spotOf)].every((stop) => offBoxM(stop, box) > 1.3),
      ) &&
      keepOut.every((box) => zone === "over-the-start" || offBoxM(start, box) > 0.7),
  );
}

function builtInWalls(): Walls {
  if (!BUILT_IN.grid) throw new Error("The built-in home has no walls.");
  return Walls.of(BUILT_IN.grid);
}

function isWallBetween(from: Spot, to: Spot): boolean {
  return builtInWalls().rangeM(from, Math.atan2(to.y - from.y, to.x - from.x), apartM(from, to)) < Infinity;
}

/** In sight of some object of the home with walls, and so indoors. */
export function drawIndoors(dice: Dice, fits: (spot: Spot) => boolean): Pose {
  const { spot } = drawn(
    () => {
      const object = dice.pick(BUILT_IN.document.objects).position;
      return { object, spot: stepFrom(object, dice.around(0, Math.PI), dice.between(0, 1.5)) };
    },
    ({ object, spot }) =>
      fits(spot) && !builtInWalls().touches(spot, ROOM_AT_THE_START_M) && !isWallBetween(object, spot),
  );
  return { ...spot, heading: dice.around(0, Math.PI) };
}

/** Set down at full speed, it needs a scan or two and its brakes to miss a wall that it faces. */
export function drawRollingStart(dice: Dice, fits: (spot: Spot) => boolean): Pose {
  return drawn(
    () => drawIndoors(dice, fits),
    (pose) => !builtInWalls().touches(stepFrom(pose, pose.heading, ROLLING_M), ROOM_AT_THE_START_M),
  );
}

/** The wall hides all the floor that the robot could stop on, so that no straight line is a route. */
function drawStartBehindWall(dice: Dice, errand: Errand): Pose {
  const stop = spotOf(errand.stops[0] ?? "");
  const round = [0, 1, 2, 3, 4, 5].map((sixth) => stepFrom(stop, (sixth * Math.PI) / 3, 0.6));
  return drawIndoors(
    dice,
    (spot) =>
      apartM(spot, stop) > 2.5 && apartM(spot, stop) < 4.5 && round.every((end) => isWallBetween(spot, end)),
  );
}

export function layOut(dice: Dice, needs: Needs): Layout {
  const errand = dice.pick(
    needs.errands ?? (needs.straight || needs.walls ? SINGLE_STOPS : [...SINGLE_STOPS, ...TOURS]),
  );
  const hasZone = (): boolean =>
    !needs.straight && !needs.walls && dice.chance(CONDITIONS.share_with_each_zone);
  const zone = needs.zone ?? (hasZone() && !errand.avoid ? "on-the-way" : undefined);
  const { start, keepOut } = needs.walls
    ? { start: needs.start ?? drawStartBehindWall(dice, errand), keepOut: [] }
    : drawFloor(dice, needs, errand, zone);
  const slowZones = hasZone()
    ? [boxAround({ x: dice.around(start.x, 2), y: dice.around(start.y, 2) }, 0.6)]
    : [];
  const sensors = SOURCES.filter(
    (source) => needs.sensors?.[source] ?? dice.chance(CONDITIONS.share_with_each_sensor),
  );
  const { robot, radius_m, max_speed_mps, slow_speed_mps, denied_places } = CONDITIONS;
  const zones = [
    ...keepOut.map((box) => keepOutZone(box)),
    ...slowZones.map((box) => ({ ...keepOutZone(box, "rug"), kind: "speed", max_speed_mps: slow_speed_mps })),
  ];
  const config = parseConfig({
    map: "home.json",
    state_dir: "state",
    driver: { kind: "simulator" },
    robot: {
      ...robot,
      radius_m: dice.pick(radius_m),
      max_speed_mps: dice.pick(max_speed_mps),
      ...needs.robot,
    },
    inputs: Object.fromEntries(sensors.map((source) => [source, {}])),
    lidar: needs.lidar && { kind: "simulator" },
    calibration: { date: "2025-12-01" },
    policy: {
      places: { deny: denied_places },
      required_inputs: sensors,
      slow_speed_mps,
      zones,
      ...needs.policy,
    },
  });
  return {
    errand,
    start,
    keepOut,
    slowZones,
    drivetrain: drawDrivetrain(dice, 1.1 * config.robot.max_speed_mps),
    site: siteOf(config, needs.map ?? (needs.walls ? BUILT_IN : HOME)),
  };
}
