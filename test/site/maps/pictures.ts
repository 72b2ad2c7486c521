import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";

const USUAL = { resolution: 0.05, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196 };

export function rosYaml(settings: object): string {
  return stringify({ ...USUAL, ...settings });
}

/** Writes a picture and its YAML, and gives the YAML's path. */
export function writeRosMap(folder: string, name: string, picture: string | Buffer, settings = {}): string {
  const file = join(folder, `${name}.yaml`);
  writeFileSync(join(folder, `${name}.picture`), picture);
  writeFileSync(file, rosYaml({ image: `${name}.picture`, ...settings }));
  return file;
}

/** `greyAt` counts rows from the bottom, as a grid does. */
export function pgm(columns: number, rows: number, greyAt: (column: number, row: number) => number): Buffer {
  const pixels = Buffer.alloc(columns * rows).map((_, index) =>
    greyAt(index % columns, rows - 1 - Math.floor(index / columns)),
  );
  return Buffer.concat([Buffer.from(`P5 ${columns} ${rows} 255\n`), pixels]);
}
