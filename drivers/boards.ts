import type { BoardTraits } from "../daemon/core/control/board.ts";
import { metresPerCount } from "../daemon/core/control/limits.ts";
import type { RobotConfig } from "../daemon/core/control/robot-config.ts";
import type { DriverConfig } from "./config.ts";
import type { Driver } from "./driver.ts";
import { bridgeTraits, ZERO_COMMAND } from "./ros-arduino-bridge/codec.ts";
import { RosArduinoBridge } from "./ros-arduino-bridge/driver.ts";
import { SerialWire } from "./serial/serial-wire.ts";
import { SIMULATOR_TRAITS, Simulator } from "./simulator/simulator.ts";

/** Opens the driver that the config names, or throws. It never falls back on another. */
export async function openDriver(config: DriverConfig, robot: RobotConfig): Promise<Driver> {
  switch (config.kind) {
    case "ros-arduino-bridge": {
      const wire = await SerialWire.open(config.port, config.baud);
      return new RosArduinoBridge(wire, config.baud, metresPerCount(robot));
    }
    case "simulator":
      return new Simulator(robot, config.start);
  }
}

export function traitsOf(config: DriverConfig, robot: RobotConfig): BoardTraits {
  switch (config.kind) {
    case "ros-arduino-bridge":
      return bridgeTraits(metresPerCount(robot));
    case "simulator":
      return SIMULATOR_TRAITS;
  }
}

/** The bytes that stop a board in any state, and where to write them; null if it has no port. */
export function zeroFrameOf(config: DriverConfig): { port: string; frame: Uint8Array } | null {
  switch (config.kind) {
    case "ros-arduino-bridge":
      // Twice, because half a command left by a dead process would spoil the first.
      return { port: config.port, frame: Buffer.from(ZERO_COMMAND.repeat(2), "latin1") };
    case "simulator":
      return null;
  }
}
