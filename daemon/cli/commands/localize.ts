import { Localizer } from "../../core/localize/localizer.ts";
import { WallField } from "../../core/localize/wall-field.ts";
import { recordedScanSchema, sightingOf } from "../../lidar/recording.ts";
import { InputError, validate } from "../../platform/input-error.ts";
import { printJson } from "../../platform/terminal.ts";
import { loadRosMap } from "../../site/maps/ros-map.ts";
import { defineCommand, EXIT, parseNumbers, parsePose } from "../command.ts";
import { inputLines, parseJsonLine } from "../json-lines.ts";

const rounded = (value: number): number => Number(value.toFixed(4));

export const command = defineCommand({
  options: {
    "floor-plan": { value: "ROS.yaml", help: "the ROS map to localise on" },
    start: {
      value: "X,Y,HEADING",
      help: "the pose at the first scan; without it, the whole map is searched",
    },
    lidar: { value: "X,Y", help: "where the lidar is on the robot, forward and to the left; 0,0 by default" },
    json: { help: "changes nothing: the output is always JSON Lines" },
  },
  notes: [
    "Takes JSON Lines on standard input. Angles are anticlockwise from the front; null is no return.",
    '  {"t": 0.1, "odom": {"x": 0, "y": 0, "heading": 0},',
    '   "scan": {"angle_min": -1.57, "angle_increment": 0.0175, "ranges": [1.64, null, 1.61]}}',
    'Gives {"t", "x", "y", "heading", "lost"} for each. While "lost" is true, the pose is not to be used.',
  ],
  example: "surefoot localize --floor-plan map.yaml --start 0.15,0.07,0.56 < scans.jsonl",
  async run(options) {
    const file = options["floor-plan"];
    if (file === undefined) throw new InputError("Name the map: --floor-plan ROS.yaml.");
    const start = options.start === undefined ? undefined : parsePose("start", options.start);
    const [x = 0, y = 0] = parseNumbers("lidar", "X,Y", options.lidar ?? "0,0");
    const localizer = new Localizer(new WallField(loadRosMap(file)), start);
    for await (const { line, source } of inputLines()) {
      const recorded = validate(recordedScanSchema, parseJsonLine(line, source), source);
      const at = localizer.follow(sightingOf(recorded, { x, y }));
      printJson({
        t: recorded.t,
        x: rounded(at.x),
        y: rounded(at.y),
        heading: rounded(at.heading),
        lost: at.lost,
      });
    }
    return EXIT.done;
  },
});
