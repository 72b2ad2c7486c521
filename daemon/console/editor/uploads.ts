import { GREYS, type OccupancyGrid } from "../../core/world/grid.ts";
import type { Upload } from "../../site/maps/upload.ts";
import { call } from "../link/http.ts";
import { decodeGridView } from "../link/site-map.ts";
import { canvasOf } from "../parts/helpers.ts";
import type { DraftPlan } from "./draft-session.ts";
import type { Greys } from "./picture.ts";

const MOST_PICTURE_SIDE_PX = 2000;

function read(blob: Blob, as: "readAsDataURL" | "readAsText"): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader[as](blob);
  });
}

async function base64Of(blob: Blob): Promise<string> {
  return (await read(blob, "readAsDataURL")).replace(/^.*?,/, "");
}

/** As a ROS map server would save it. */
export async function uploadOf({ columns, rows, cellM, origin, cells }: OccupancyGrid): Promise<Upload> {
  const lines = Array.from({ length: rows }, (_, row) =>
    cells.slice(row * columns, (row + 1) * columns).map((cell) => GREYS[cell as keyof typeof GREYS]),
  );
  const settings = {
    image: "plan.pgm",
    resolution: cellM,
    origin: [origin.x, origin.y, origin.heading],
    negate: 0,
    occupied_thresh: 0.65,
    free_thresh: 0.196,
  };
  const image = await base64Of(new Blob([`P5\n${columns} ${rows}\n255\n`, ...lines.reverse()]));
  return { yaml: JSON.stringify(settings), image };
}

/** The daemon reads it, so that the editor shows just what the robot will drive on. */
export async function previewed(upload: Upload, mismatch: string | undefined): Promise<DraftPlan> {
  const { floorPlan, warnings: all, offers } = await call("POST /map/preview", upload);
  // An offer has a button, in place of its warning's words for the terminal.
  const warnings = all.filter((warning) => !offers.some(({ problem }) => warning.startsWith(problem)));
  if (mismatch) warnings.push(mismatch);
  return { grid: await decodeGridView(floorPlan), upload, warnings, offers, mismatch };
}

export async function readRosMap(files: File[]): Promise<DraftPlan> {
  const yamlFile = files.find((file) => /\.ya?ml$/i.test(file.name));
  const imageFile = files.find((file) => !/\.ya?ml$/i.test(file.name));
  if (!yamlFile || !imageFile || files.length > 2) {
    throw new Error("Choose two files together: the map's .yaml, and its .pgm or .png.");
  }
  const upload = { yaml: await read(yamlFile, "readAsText"), image: await base64Of(imageFile) };
  const mismatch = `${yamlFile.name} does not name ${imageFile.name}, so check that they belong together`;
  return previewed(upload, upload.yaml.includes(imageFile.name) ? undefined : mismatch);
}

export async function readPicture(file: File): Promise<Greys> {
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that this browser can read. Try a PNG or a JPEG.`);
  });
  const scale = Math.min(1, MOST_PICTURE_SIDE_PX / Math.max(picture.width, picture.height));
  const [columns, rows] = [Math.ceil(picture.width * scale), Math.ceil(picture.height * scale)];
  const context = canvasOf(columns, rows);
  context.fillStyle = "white";
  context.fillRect(0, 0, columns, rows);
  context.imageSmoothingQuality = "high";
  // Upside down, since a grid's first row is its lowest.
  context.setTransform(1, 0, 0, -1, 0, rows);
  context.drawImage(picture, 0, 0, columns, rows);
  picture.close();
  const { data } = context.getImageData(0, 0, columns, rows);
  const greys = new Uint8Array(columns * rows).map((_, index) => {
    const channel = (offset: number): number => data[4 * index + offset] as number;
    return 0.3 * channel(0) + 0.59 * channel(1) + 0.11 * channel(2);
  });
  return { columns, rows, greys };
}
