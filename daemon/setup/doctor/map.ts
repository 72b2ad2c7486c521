import { messageOf } from "../../platform/input-error.ts";
import { loadSite, type Site } from "../../site/site.ts";
import { unreachablePlaces } from "../../site/tables/floors.ts";
import { failed, ok, type Result, skipped, warning } from "./finding.ts";

const MOST_SHOWN = 3;
const GET_A_PLAN =
  "Let the robot make one with `surefoot map explore`. Or use `surefoot map import`, or draw walls in the console.";

/** Gives the site too, for the checks that need it. */
export function tryMap(configFile: string): { result: Result; site?: Site } {
  try {
    const site = loadSite(configFile);
    const [file, { size }] = [site.config.map, site.map.places];
    const empty = warning(`${file} has no places`, "Add some, as docs/guide/maps.md shows.");
    return { site, result: size > 0 ? ok(`${file} has ${size} ${size === 1 ? "place" : "places"}`) : empty };
  } catch (error) {
    const fix = "Mend the map, or the key that is named; docs/reference/map-format.md has the format.";
    return { result: failed(messageOf(error), fix) };
  }
}

export function checkFloorPlan({ map, config }: Site): Result {
  if (!map.grid) {
    if (config.lidar)
      return warning("there is none, so the lidar sees obstacles but cannot place the robot", GET_A_PLAN);
    return skipped("there is none, so routes know no walls");
  }
  const outOfReach = unreachablePlaces(map, { radiusM: config.robot.radius_m, zones: config.policy.zones })
    .filter(({ id }) => map.places.get(id)?.position)
    .map(({ id, reason }) => `"${id}" is out of reach: ${reason}`);
  const doubts = [...map.warnings, ...outOfReach];
  if (doubts.length > 0) {
    const more = doubts.length > MOST_SHOWN ? [`and ${doubts.length - MOST_SHOWN} more`] : [];
    return warning(
      [...doubts.slice(0, MOST_SHOWN), ...more].join("\n"),
      "Run `surefoot map check` and `surefoot map show`; docs/guide/maps.md says how to mend a plan.",
    );
  }
  const { columns, rows, cellM } = map.grid;
  const size = [columns, rows].map((cells) => (cells * cellM).toFixed(1)).join(" by ");
  return ok(`${size} m, and no place on it is out of reach`);
}
