import { GREYS, type OccupancyGrid } from "../../core/world/grid.ts";

/** By name, as the map saver of Nav2 writes them. The picture comes first, since the YAML file names it. */
export function rosMapFiles(grid: OccupancyGrid): Record<string, string | Buffer> {
  const { columns, rows, cells, cellM, origin } = grid;
  const greys = cells.map((cell) => GREYS[cell as keyof typeof GREYS]);
  const topDown = Array.from({ length: rows }, (_, row) =>
    greys.subarray((rows - 1 - row) * columns, (rows - row) * columns),
  );
  const corner = [origin.x, origin.y, origin.heading].map((value) => value.toFixed(4));
  return {
    "map.pgm": Buffer.concat([Buffer.from(`P5\n${columns} ${rows}\n255\n`), ...topDown]),
    "map.yaml": [
      "image: map.pgm",
      "mode: trinary",
      `resolution: ${cellM}`,
      `origin: [${corner.join(", ")}]`,
      "negate: 0",
      "occupied_thresh: 0.65",
      // The saver's own 0.25 would read the grey of unknown cells as floor.
      "free_thresh: 0.196",
      "",
    ].join("\n"),
  };
}
