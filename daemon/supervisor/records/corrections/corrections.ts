// Saves and removes corrections. The words go on the map, and the case goes in the corrections file.
import { rmSync } from "node:fs";
import { dirname, relative } from "node:path";
import { circumstancesSchema } from "../../../core/grounding/world.ts";
import type { MapEditInput } from "../../../core/world/edit-schema.ts";
import type { Row } from "../../../journal/entries.ts";
import { instructionIdOf } from "../../../journal/explain.ts";
import type { JournalReader } from "../../../journal/reader.ts";
import { InputError } from "../../../platform/input-error.ts";
import { writeWhole } from "../../../platform/replace-file.ts";
import { reassess } from "../../../reader/reassess.ts";
import type { LoadedMap } from "../../../site/map-file.ts";
import type { Site } from "../../../site/site.ts";
import { assessRequestOf } from "../../dialogue/readings.ts";
import { learnFrom } from "./lesson.ts";
import {
  type CorrectedCase,
  type Correction,
  correctionOf,
  correctionsFile,
  holderOf,
  MAX_CORRECTIONS,
  meaningsOn,
  readCorrections,
} from "./store.ts";

export interface CorrectionParts {
  site(): Site;
  journal: JournalReader;
  /** Saves an edit of the map, and puts it in force. */
  editMap(edit: MapEditInput, by: string | undefined): Promise<unknown>;
  savedMap(): Promise<LoadedMap>;
}

export interface CorrectionRequest {
  id: string;
  placeId: string;
  wrongId?: string | undefined;
}

export class Corrections {
  private isSaving = false;

  constructor(private readonly parts: CorrectionParts) {}

  list(): (Correction & { means: string[] })[] {
    const meaningOf = meaningsOn(this.parts.site().map.places);
    return readCorrections(this.file()).map((one) => ({ ...correctionOf(one), means: meaningOf(one.saved) }));
  }

  add(request: CorrectionRequest, by?: string): Promise<Correction> {
    return this.alone(async (cases) => {
      const id = instructionIdOf(request.id);
      if (cases.some((other) => other.id === id))
        throw new InputError(`${id} has a correction. Remove that first.`);
      if (cases.length >= MAX_CORRECTIONS)
        throw new InputError(`There are ${MAX_CORRECTIONS} corrections. Remove some.`);
      const added = await this.caseFor({ ...request, id });
      const { place, kind, words } = added.saved;
      // The case is written first: words on the map with no case could be neither listed nor removed.
      this.write([...cases, added]);
      try {
        await this.parts.editMap({ op: `add-${kind}`, id: place, text: words }, by);
      } catch (error) {
        // The map may have been saved, and only its reload have failed.
        if (!holderOf(added.saved, (await this.parts.savedMap()).places)) this.write(cases);
        throw error;
      }
      return correctionOf(added);
    });
  }

  remove(id: string, by?: string): Promise<Correction> {
    return this.alone(async (cases) => {
      const removed = cases.find((other) => other.id === id);
      if (!removed) throw new InputError(`There is no correction "${id}".`);
      const { kind, words } = removed.saved;
      const holder = holderOf(removed.saved, this.parts.site().map.places);
      if (holder) await this.parts.editMap({ op: `remove-${kind}`, id: holder, text: words }, by);
      this.write(cases.filter((other) => other !== removed));
      return correctionOf(removed);
    });
  }

  private async caseFor({ id, placeId, wrongId }: CorrectionRequest): Promise<CorrectedCase> {
    const site = this.parts.site();
    const { config, map } = site;
    const right = map.places.get(placeId);
    if (!right) throw new InputError(`The map has no room or object with the id "${placeId}".`);
    const { instruction, evidence } = this.recorded(id);
    const { text, start, here, question, chosen } = instruction;
    const request = assessRequestOf({ text, start, here }, site);
    const asReply = question && reassess({ ...request, question, chosen }, evidence).answer;
    if (asReply !== undefined && asReply !== reassess(request, evidence).answer) {
      throw new InputError(
        `"${text}" answered a question. Correct the instruction that led to the question.`,
      );
    }
    const { plan, ...lesson } = await learnFrom({ request, evidence, right, wrongId });
    return {
      id,
      query: text,
      map: relative(dirname(this.file()), config.map),
      start,
      ...circumstancesSchema.parse(request),
      category: "correction",
      decision: "execute",
      ground_truth: plan,
      at: new Date().toISOString(),
      saved: { place: placeId, ...lesson },
    };
  }

  private recorded(id: string): { instruction: Row<"instruction">; evidence: unknown } {
    const { journal } = this.parts;
    const instruction = journal.newest("instruction", { id });
    if (!instruction) throw new InputError(`The journal has no instruction "${id}".`);
    const proposals = [...journal.rows({ id, type: "proposal" })] as Row<"proposal">[];
    const evidence = proposals.find(({ assessment }) => assessment)?.assessment?.evidence;
    if (evidence === undefined)
      throw new InputError(`No sentence was read for ${id}, so there is nothing to correct.`);
    return { instruction, evidence };
  }

  private async alone(change: (cases: CorrectedCase[]) => Promise<Correction>): Promise<Correction> {
    if (this.isSaving) throw new Error("Another correction is being saved. Try again in a moment.");
    this.isSaving = true;
    try {
      return await change(readCorrections(this.file()));
    } finally {
      this.isSaving = false;
    }
  }

  private write(cases: CorrectedCase[]): void {
    if (cases.length === 0) rmSync(this.file(), { force: true });
    else writeWhole(this.file(), cases.map((one) => `${JSON.stringify(one)}\n`).join(""));
  }

  private file(): string {
    return correctionsFile(this.parts.site().config.state_dir);
  }
}
