import { readFileSync } from "node:fs";
import { RecordedAssessor, VirtualDaemon } from "../../daemon/app/virtual-daemon.ts";
import { parseConfig } from "../../daemon/config/config.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { prepareMap } from "../../daemon/site/map-file.ts";
import { siteOf } from "../../daemon/site/site.ts";
import { EMULATED_ROBOT } from "./bridge-firmware.ts";
import { scripted } from "./scripted-evidence.ts";

export const HOME_FILE = packageFile("daemon/cli/demo-home.json");
/** `HOME` is open floor. A test that wants the walls passes `{ walls: HOME_WALLS }` as its map. */
export const { walls: HOME_WALLS, ...HOME } = JSON.parse(readFileSync(HOME_FILE, "utf8"));
export const CONFIG = {
  map: "home.json",
  state_dir: "state",
  driver: { kind: "simulator" },
  robot: EMULATED_ROBOT,
};

/** The sentences that a daemon with no model understands. */
export const READINGS = new Map(
  [
    "go: go to [1 the {sofa}]",
    "go: go to [1 the {desk}]",
    "go: go to [1 the {fridge}]",
    "go: go to [1 the {coat rack}]",
    "go: go to [1 the {bed}]",
    "go: go to [1 the {piano}]",
    "go: go to [1 the {sofa}], then [2 the {desk}]",
    "go+slow: go to [1 the {desk}] slowly",
    "go: go to [1 the {desk}], avoiding the {avoid=living room}",
    "go: [1 the {guest bedroom}]",
    "halt: that will do",
  ]
    .map(scripted)
    .map(({ text, evidence }) => [text, evidence]),
);

export function positionOf(id: string) {
  return HOME.objects.find((object) => object.id === id).position;
}

export function box(west: number, south: number, east: number, north: number) {
  return [
    { x: west, y: south },
    { x: east, y: south },
    { x: east, y: north },
    { x: west, y: north },
  ];
}

export function keepOut(id: string, ...sides: [number, number, number, number]) {
  return { id, kind: "keepout", outline: box(...sides) };
}

export function homeSite(config = {}, map = {}) {
  return siteOf(parseConfig({ ...CONFIG, ...config }), prepareMap({ ...HOME, ...map }));
}

/** A disarmed daemon in the built-in home, on a virtual clock. `wheels` is what its board received. */
export function virtualHome({ config = {}, map = {}, ...options } = {}) {
  const assessor = new RecordedAssessor(READINGS);
  const daemon = new VirtualDaemon({ site: homeSite(config, map), assessor, ...options });
  const { supervisor, motion, journal } = daemon;
  const wheels = [];
  motion.simulator.onCommand = (speeds, atS) => wheels.push({ ...speeds, atS });
  const gapM = (point) =>
    Math.hypot(motion.simulator.truePose.x - point.x, motion.simulator.truePose.y - point.y);
  return {
    daemon,
    supervisor,
    motion,
    journal,
    assessor,
    wheels,
    gapM,
    rows: (type?: string) => [...journal.rows({ type })],
    go: (text: string, requestId?: string) => supervisor.ask({ text, approve: true, requestId }),
    isBeside: (id: string) => gapM(positionOf(id)) >= 0.4 && gapM(positionOf(id)) <= 0.7,
    /** Whether any wheel is told to turn in the next seconds. */
    movesWithin(seconds: number) {
      const from = wheels.length;
      motion.advance(seconds);
      return wheels.slice(from).some(({ leftMps, rightMps }) => leftMps !== 0 || rightMps !== 0);
    },
  };
}

export async function armedHome(options = {}) {
  const home = virtualHome(options);
  await home.supervisor.arm();
  return home;
}
