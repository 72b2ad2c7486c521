// The people, doors, battery and dock that a config adds to the simulator.
import type { RobotConfig } from "../../daemon/core/contract/robot-config.ts";
import { pointOnBearing } from "../../daemon/core/geometry/plane.ts";
import type { SimulatorConfig } from "../config.ts";
import { SimulatedBattery } from "./battery.ts";
import { Dice } from "./dice.ts";
import { SimulatedDock } from "./dock.ts";
import { HABITS } from "./person.ts";
import { Simulator } from "./simulator.ts";
import type { World } from "./world.ts";

/** People begin this far from the robot, if there is floor for them. */
const APART_M = [1, 6] as const;
const TRIES_EACH = 200;

function dockOf({ dock }: SimulatorConfig, bodyM: number): SimulatedDock | undefined {
  return dock && new SimulatedDock({ x: dock.x, y: dock.y, heading: dock.heading }, dock.contacts, bodyM);
}

export function simulatorOf(config: SimulatorConfig, robot: RobotConfig): Simulator {
  const simulator = new Simulator(robot, config.start);
  const { battery } = config;
  if (battery || config.dock) simulator.battery = new SimulatedBattery();
  if (battery && simulator.battery) {
    const { charge, capacity_wh: capacityWh } = battery;
    Object.assign(simulator.battery, { charge, capacityWh });
  }
  simulator.dock = dockOf(config, robot.radius_m);
  return simulator;
}

/** Adds what a lidar can see. */
export function furnish(world: World, config: SimulatorConfig, bodyM: number): void {
  const { start, people = 0, doors = [] } = config;
  for (const post of dockOf(config, bodyM)?.posts ?? []) world.clutter.add(post);
  for (const { from, to, open_s, closed_s } of doors)
    world.addDoor({ from, to, openS: open_s, closedS: closed_s });
  const dice = new Dice(1, "people");
  for (let tries = people * TRIES_EACH; tries > 0 && world.people.length < people; tries -= 1) {
    const [directionRad, apartM] = [dice.around(0, Math.PI), dice.between(...APART_M)];
    const spot = pointOnBearing(start, directionRad, apartM);
    const isInView = (world.walls?.rangeM(start, directionRad, apartM) ?? Infinity) > apartM;
    if (isInView && world.hasRoom(spot, HABITS.bodyRadiusM)) world.addPerson(spot);
  }
}
