import type { Group } from "./group.ts";

export const MAPS: Group = {
  title: "Maps",
  rows: {
    "map explore": ["Let the robot make its own floor plan", () => import("../commands/map-explore.ts")],
    "map save": ["Save the floor plan that it has made so far", () => import("../commands/map-save.ts")],
    "map discard": ["Drop the floor plan that it is making", () => import("../commands/map-discard.ts")],
    "map build": ["Make a floor plan from a lidar's recording", () => import("../commands/map-build.ts")],
    "map import": ["Start a map from a ROS map", () => import("../commands/map-import.ts")],
    "map mark": ["Name the place where the robot stands", () => import("../commands/map-mark.ts")],
    "map add": ["Add an object, room, zone, wall or alias", () => import("../commands/map-add.ts")],
    "map set": ["Make a room private, or give a place an exact pose", () => import("../commands/map-set.ts")],
    "map rename": ["Rename an object, room, zone, wall or alias", () => import("../commands/map-rename.ts")],
    "map remove": ["Remove an object, room, zone, wall or alias", () => import("../commands/map-remove.ts")],
    "map list": ["List what a map names", () => import("../commands/map-list.ts")],
    "map check": [
      "Validate a map, and find what the robot cannot reach",
      () => import("../commands/map-check.ts"),
    ],
    "map route": ["Find the way between two points", () => import("../commands/map-route.ts")],
    "map show": ["Draw a map and a route", () => import("../commands/map-show.ts")],
  },
};
