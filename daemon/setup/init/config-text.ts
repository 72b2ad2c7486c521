import { Document, isMap, isScalar, isSeq, visit } from "yaml";
import { InputError } from "../../platform/input-error.ts";
import { UNMOUNTED } from "../lidar/looking.ts";
import { type Answers, MEANINGS, settingsFor, simulatedWheels } from "./settings.ts";

const HEADER = ` Surefoot's config. Units are metres, seconds and radians; paths are relative to this file.
 \`surefoot doctor\` checks it, and docs/reference/configuration.md has every key.`;

/** Written out, so that the calibration changes these lines and leaves no stale comment. */
const MEASURED_LATER = [
  "robot.min_speed_mps",
  "robot.braking_mps2",
  ...Object.keys(UNMOUNTED).map((key) => `lidar.${key}`),
];

/** The section's other keys with their defaults, as lines that only need their # removed. */
function defaultsComment(section: string, answers: Answers, document: Document): string | undefined {
  const lines = settingsFor(answers)
    .filter(({ key, fallback }) => key.startsWith(`${section}.`) && fallback !== undefined)
    .filter(({ key }) => key.split(".").length === 2)
    .filter(({ key }) => !document.hasIn(key.split(".")))
    .map(({ key, fallback }) => {
      const line = ` ${key.slice(section.length + 1)}: ${JSON.stringify(fallback)}`;
      return MEANINGS[key] ? `${line} # ${MEANINGS[key]}` : line;
    });
  return lines.join("\n") || undefined;
}

export function configText(answers: Answers): string {
  const document = new Document({});
  document.commentBefore = HEADER;
  for (const [key, value] of answers) {
    const node = document.createNode(value);
    if (isScalar(node) && MEANINGS[key]) node.comment = ` ${MEANINGS[key]}`;
    try {
      document.setIn(key.split("."), node);
    } catch {
      throw new InputError(`${key} cannot be set, because a part of it already has a value.`);
    }
  }
  for (const { key, fallback } of settingsFor(answers)) {
    const isWritten = MEASURED_LATER.includes(key) || (key in simulatedWheels() && fallback !== undefined);
    if (!isWritten || document.hasIn(key.split("."))) continue;
    document.setIn(
      key.split("."),
      Object.assign(document.createNode(fallback), { comment: ` ${MEANINGS[key]}` }),
    );
  }
  visit(document, (_, node) => {
    if (isSeq(node)) node.flow = true;
  });
  for (const name of ["driver", "robot"]) {
    const section = document.get(name, true);
    if (isMap(section)) section.comment = defaultsComment(name, answers, document);
  }
  return document.toString({ lineWidth: 0 });
}
