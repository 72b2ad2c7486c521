// Lets a benchmark of the built daemon run with a lidar and localisation: add `lidar` to its arguments.
import { prepareMap } from "../../daemon/site/map-file.ts";
import { Walls } from "../../drivers/simulator/walls.ts";
import { emulateLidar } from "../drivers/emulators/lidar.ts";
import { viewFrom } from "../drivers/emulators/views.ts";
import { HOME, HOME_WALLS } from "../support/home.ts";
import { ORIGIN } from "../support/motion-process-rig.ts";

export const WITH_LIDAR = process.argv.includes("lidar");
/** What to arm with. A lidar finds the robot itself, and would refuse a pose that is not true. */
export const ARMING = WITH_LIDAR ? {} : { pose: ORIGIN };

/** Gives an installation on an emulated board the home's walls and an emulated LD19. Call it before `start`. */
export function fitLidar(owner, { board, configure, write }) {
  const map = { ...HOME, walls: HOME_WALLS };
  const walls = Walls.of(prepareMap(map).grid);
  const lidar = emulateLidar(
    owner,
    "ld19",
    viewFrom((ray) => walls.rangeM(ray, ray.heading, 12), board.pose),
  );
  write("home.json", JSON.stringify(map));
  configure({ lidar: { kind: "ld19", port: lidar.port } });
}
