import { SerialWire } from "../serial/serial-wire.ts";
import type { SerialLidarConfig } from "./config.ts";
import { ldrobotModel } from "./ldrobot.ts";
import type { Lidar } from "./lidar.ts";
import type { LidarModel } from "./protocol.ts";
import { rplidarModel } from "./rplidar.ts";
import { SerialLidar } from "./serial-lidar.ts";
import { ydlidarModel } from "./ydlidar.ts";

export const LIDAR_MODELS: Record<SerialLidarConfig["kind"], LidarModel> = {
  ld06: ldrobotModel("LD06"),
  ld19: ldrobotModel("LD19"),
  "rplidar-a1": rplidarModel("RPLIDAR A1", 115_200, 2000),
  "rplidar-a2": rplidarModel("RPLIDAR A2", 115_200, 2000, { motorPwm: 600 }),
  "rplidar-c1": rplidarModel("RPLIDAR C1", 460_800, 5000),
  "ydlidar-x2": ydlidarModel("YDLIDAR X2", 115_200, 3000),
  "ydlidar-x4": ydlidarModel("YDLIDAR X4", 128_000, 5000),
};

export function openLidarWire({ kind, port, baud }: SerialLidarConfig): Promise<SerialWire> {
  const model = LIDAR_MODELS[kind];
  return SerialWire.open(port, baud ?? model.baud, { key: "lidar.port", clearsDtr: model.spinsOnClearDtr });
}

/** Throws, with the remedy, if the port will not open. Whether a lidar is on it shows in the polls. */
export async function openLidar(config: SerialLidarConfig): Promise<Lidar> {
  return new SerialLidar(await openLidarWire(config), LIDAR_MODELS[config.kind], config);
}
