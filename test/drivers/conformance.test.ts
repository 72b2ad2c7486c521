import { BridgeFirmware } from "../support/bridge-firmware.ts";
import { testConformance, testPowerInputs } from "./conformance/suite.ts";
import { RoboclawFirmware } from "./emulators/roboclaw.ts";
import { SketchModel } from "./emulators/sketch.ts";
import { WaveshareFirmware } from "./emulators/waveshare.ts";

testConformance("ros-arduino-bridge", () => new BridgeFirmware());
testConformance("firmata", () => new SketchModel(), "the sketch's model");
testConformance(
  "ros-arduino-bridge",
  () => Object.assign(new BridgeFirmware(), { takesRawPower: false }),
  "the original bridge",
);
testConformance("roboclaw", () => new RoboclawFirmware());
testConformance("waveshare", () => new WaveshareFirmware());
testPowerInputs("ros-arduino-bridge", () => new BridgeFirmware());
