import type { BoardTraits } from "../../daemon/core/contract/board.ts";
import { motionLimits } from "../../daemon/core/contract/limits.ts";
import type { RobotConfig } from "../../daemon/core/contract/robot-config.ts";
import type { DriverConfig, SerialConfig } from "../config.ts";
import type { Driver } from "../driver.ts";
import type { Dialect } from "../serial/dialect.ts";
import { SerialBoard } from "../serial/serial-board.ts";
import { SerialWire } from "../serial/serial-wire.ts";
import type { Wire } from "../serial/wire.ts";
import { simulatorOf } from "../simulator/scene.ts";
import { SIMULATOR_TRAITS } from "../simulator/simulator.ts";
import { SpeedControl } from "../speed-control/speed-control.ts";
import { FIRMATA_TRAITS, encodeZero as firmataZero } from "./firmata/codec.ts";
import { firmataDialect } from "./firmata/dialect.ts";
import { ROBOCLAW_TRAITS, encodeZero as roboclawZero } from "./roboclaw/codec.ts";
import { roboclawDialect } from "./roboclaw/dialect.ts";
import { BRIDGE_TRAITS, ZERO_COMMAND as BRIDGE_ZERO } from "./ros-arduino-bridge/codec.ts";
import { bridgeDialect } from "./ros-arduino-bridge/dialect.ts";
import { ZERO_COMMAND as WAVESHARE_ZERO, waveshareTraits } from "./waveshare/codec.ts";
import { waveshareDialect, waveshareScale } from "./waveshare/dialect.ts";

/** Opens the driver that the config names, or throws. It never falls back on another. */
export async function openDriver(config: DriverConfig, robot: RobotConfig): Promise<Driver> {
  if (config.kind === "simulator") return simulatorOf(config, robot);
  return boardOn(await SerialWire.open(config.port, config.baud), config, robot);
}

export function boardOn(wire: Wire, config: SerialConfig, robot: RobotConfig): SerialBoard {
  const dialect = dialectOf(config, robot);
  const control = new SpeedControl(motionLimits(robot, dialect.traits), {
    fullPowerMps: config.kind === "firmata" ? config.full_power_mps : undefined,
    // A dead host leaves this firmware on its own loop, so an encoder that would fool that must not work.
    wiring: config.kind === "waveshare" ? {} : undefined,
  });
  return new SerialBoard(wire, dialect, control);
}

export function dialectOf(config: SerialConfig, robot: RobotConfig): Dialect {
  switch (config.kind) {
    case "ros-arduino-bridge":
      return bridgeDialect(config, robot);
    case "firmata":
      return firmataDialect(config);
    case "roboclaw":
      return roboclawDialect(config.address);
    case "waveshare":
      return waveshareDialect(config, robot);
  }
}

export function traitsOf(config: DriverConfig, robot: RobotConfig): BoardTraits {
  switch (config.kind) {
    case "ros-arduino-bridge":
      return BRIDGE_TRAITS;
    case "firmata":
      return FIRMATA_TRAITS;
    case "roboclaw":
      return ROBOCLAW_TRAITS;
    case "waveshare":
      return waveshareTraits(waveshareScale(config, robot));
    case "simulator":
      return SIMULATOR_TRAITS;
  }
}

/** The bytes that stop a board in any state, and where to write them; null if it has no port. */
export function zeroFrameOf(config: DriverConfig): { port: string; frame: Uint8Array } | null {
  if (config.kind === "simulator") return null;
  const zero = zeroCommandOf(config);
  // Half a command left by a dead process spoils one zero, and on a RoboClaw it can spoil two.
  return { port: config.port, frame: Buffer.concat([zero, zero, zero]) };
}

function zeroCommandOf(config: SerialConfig): Uint8Array {
  switch (config.kind) {
    case "ros-arduino-bridge":
      return Buffer.from(BRIDGE_ZERO);
    case "firmata":
      return firmataZero(config);
    case "roboclaw":
      return roboclawZero(config.address);
    case "waveshare":
      return Buffer.from(WAVESHARE_ZERO);
  }
}
