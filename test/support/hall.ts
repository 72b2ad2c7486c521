// A hall with rows of shelves, and every way to put a zone or a wall across its front aisle.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { send } from "../api/http-rig.ts";
import { pgm, writeRosMap } from "../site/maps/pictures.ts";
import { installation } from "./built-daemon.ts";
import { keepOut } from "./home.ts";
import { eventually } from "./motion-process-rig.ts";

const CELL_M = 0.05;
const [WALL, FLOOR] = [0, 254];

/** The robot starts at 0,0, 3 m from two walls, and the desk is straight ahead. */
export async function hall(t, { lengthM = 18, widthM = 6, boxes = 0, ...options } = {}) {
  const site = await installation(t, options);
  const { folder, write, cli, configure } = site;
  const [columns, rows] = [lengthM / CELL_M, widthM / CELL_M];
  const save = (name: string, picture: Buffer) =>
    void writeRosMap(folder, name, picture, { origin: [-3, -3, 0] });
  const isOutside = (metres: number, sideM: number) => metres < -2.9 || metres > sideM - 3.1;
  const isWall = (x: number, y: number) =>
    isOutside(x, lengthM) || isOutside(y, widthM) || (y > 2 && y % 4 > 3 && (x + 3) % 7 > 2);
  save(
    "plan",
    pgm(columns, rows, (column, row) => (isWall(column * CELL_M - 3, row * CELL_M - 3) ? WALL : FLOOR)),
  );
  const blankMask = pgm(columns, rows, () => FLOOR);
  /** Only the patch is drawn, since the emulated board is silent while this process works. */
  const paintMask = (x: number, y: number) => {
    const picture = Buffer.from(blankMask);
    const cellAt = (metres: number) => Math.round((metres + 3) / CELL_M);
    for (let row = cellAt(y - 1); row < Math.min(rows, cellAt(y + 1)); row++) {
      const rowAt = picture.length - (row + 1) * columns;
      picture.fill(WALL, rowAt + cellAt(x), rowAt + cellAt(x + 0.5));
    }
    save("mask", picture);
  };
  const objects = [
    { id: "desk", type: "desk", position: { x: 12, y: 0 } },
    { id: "sofa", type: "sofa", position: { x: 0, y: -2 } },
    ...Array.from({ length: boxes }, (_, index) => ({
      id: `box_${index}`,
      type: "box",
      position: { x: (index * 37) % (lengthM - 5), y: 5.5 + 4 * (index % Math.floor(widthM / 4 - 3)) },
    })),
  ];
  const map = { floor_plan: "plan.yaml", keepout_mask: "mask.yaml", rooms: [], objects };
  const writeMap = (changes = {}) => write("home.json", JSON.stringify({ ...map, ...changes }));
  const clearMask = () => save("mask", blankMask);
  clearMask();
  writeMap();

  const daemon = await site.start(Math.max(60, (lengthM * widthM) / 10));
  const { api, status, url, child } = daemon;
  const token = await daemon.pair("olga", "operator");
  const reload = () => api.call("reload", {});
  const zone = (x: number, y: number) => keepOut("spill", x, y - 1, x + 0.5, y + 1);
  const wall = (x: number, y: number) => ({ id: "screen", points: [-1, 1].map((dy) => ({ x, y: y + dy })) });
  const put = async (baseMapId: string, edit) =>
    (await send(url, "PUT /v1/map", { token, body: { baseMapId, edits: [edit] } })).body;

  /** Each bars 2 m of floor round x,y. `file` is what it saves, where that is not the daemon's own work. */
  const ways = {
    "the console, a zone": { save: (x, y, id) => put(id, { op: "add-zone", zone: zone(x, y) }) },
    "the console, a wall": { save: (x, y, id) => put(id, { op: "add-wall", wall: wall(x, y) }) },
    "`map add zone`": {
      file: "home.json",
      save: (x, y) => cli("map", "add", "zone", "spill", "--outline", `${x},${y - 1} ${x + 0.5},${y + 1}`),
    },
    "an edited map, a wall": {
      file: "home.json",
      save: (x, y) => writeMap({ walls: [wall(x, y)] }) && reload(),
    },
    "`policy.zones`": {
      file: "surefoot.yaml",
      save: (x, y) => configure({ policy: { zones: [zone(x, y)] } }) && reload(),
    },
    "a repainted mask": { file: "mask.picture", save: (x, y) => paintMask(x, y) ?? reload() },
  };

  function running(script: string): number[] {
    const children = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").trim().split(" ");
    const commandOf = (pid: string) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8");
      } catch {
        return "";
      }
    };
    return children.filter((pid) => commandOf(pid).includes(script)).map(Number);
  }

  return {
    ...site,
    ...daemon,
    ways,
    running,
    reload,
    writeMap,
    zone,
    go: (place: string) => api.call("ask", { text: `go to the ${place}`, approve: true }),
    async setOff(pose?) {
      // Motion refuses an arming that was sent before it had read the last stop.
      await eventually("arming", async () => (await api.call("arm", { pose })).armed);
      const reply = await api.call("ask", { text: "go to the desk", approve: true });
      assert.equal(reply.outcome, "started", reply.answer);
      await eventually("it to roll", async () => (await status()).speedMps > 0.1);
      return reply.id;
    },
    /** Makes the rebuild that is under way, or about to be, last until it is sent another signal. */
    async freezeBuilder(): Promise<number> {
      const find = async () =>
        (await status()).mapUpdate?.stage === "measuring" && running("builds the tables").at(-1);
      const pid = await eventually("the builder", find);
      process.kill(pid, "SIGSTOP");
      return pid;
    },
    /** The same for the process that writes the console's edit, as on a slow disk. */
    async freezeWriter(): Promise<number> {
      const pid = await eventually("the writer", () => running("saves the map").at(-1));
      process.kill(pid, "SIGSTOP");
      return pid;
    },
    async undo() {
      clearMask();
      writeMap();
      configure();
      await reload();
    },
  };
}
