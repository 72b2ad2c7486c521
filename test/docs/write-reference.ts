import { writeFileSync } from "node:fs";
import { referencePages } from "./reference.ts";

for (const { file, text } of await referencePages()) writeFileSync(file, text);
