import { summarise } from "./describe.ts";
import type { Row } from "./entries.ts";

/** The mark tells Excel that the file is UTF-8. */
export const CSV_HEADER: string = "\ufeffseq,at,type,id,summary,map_id,config_id,model_id,json\r\n";

/** A spreadsheet runs a cell that begins like a formula, and turns "12e3" into a number, unless an apostrophe leads. */
function cell(value: string | null): string {
  const text = (value ?? "").replace(/\p{Cc}/gu, " ");
  const inert = /^\s*[=+\-@＝＋－＠\d]/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

export function csvLine(row: Row): string {
  const { seq, at, type, id, mapId, configId, modelId, ...body } = row;
  const cells = [type, id, summarise(row), mapId, configId, modelId, JSON.stringify(body)].map(cell);
  return `${[seq, at, ...cells].join(",")}\r\n`;
}
