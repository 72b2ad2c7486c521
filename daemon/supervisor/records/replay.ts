import { parseConfig } from "../../config/config.ts";
import type { Assessment } from "../../core/decision/assessment.ts";
import type { Decision } from "../../core/decision/decision-layer.ts";
import { GATE } from "../../core/gate/gate.ts";
import type { Proposal } from "../../core/gate/proposal.ts";
import type { Moment } from "../../core/gate/snapshot.ts";
import { pathLengthM } from "../../core/geometry/geometry.ts";
import type { Row } from "../../journal/entries.ts";
import type { JournalReader } from "../../journal/reader.ts";
import { draft, intentOfAssessment } from "../../planning/drafting.ts";
import type { Assessor } from "../../reader/assessor.ts";
import { reassess } from "../../reader/reassess.ts";
import { restoreMap } from "../../site/map-file.ts";
import { type Site, siteOf } from "../../site/site.ts";
import { assessRequestOf } from "../dialogue/readings.ts";

/** How an instruction came out, as far as the showing of its proposal. */
export interface Judgement {
  decision: Decision;
  plan: string[];
  /** "passed", or the check that refused it. */
  gate?: string;
  lengthM?: number;
  maxSpeedMps?: number;
}

export interface Replayed {
  id: string;
  text: string;
  before: Judgement;
  after: Judgement;
  same: boolean;
}

export interface Against {
  change(recorded: Site): Site;
  /** Reads afresh where the map or the model differs, since a recorded reading holds for neither. */
  assessor: Assessor;
}

function judgement(
  { decision, plan }: Assessment,
  trip: Proposal | undefined,
  gate: string | undefined,
): Judgement {
  const rounded = (value: number): number => Number(value.toFixed(2));
  const lengthM = trip && rounded(pathLengthM(trip.legs.flatMap((leg) => leg.points)));
  return { decision, plan, gate, lengthM, maxSpeedMps: trip && rounded(trip.maxSpeedMps) };
}

/** What the gate said on first seeing the proposal. */
function recordedVerdict(journal: JournalReader, row: Row<"proposal">, id: string): string | undefined {
  if (row.decision !== "execute" || row.assessment?.halt || row.assessment?.timing) return undefined;
  const next = [...journal.rows({ id })].find((other) => other.seq > row.seq);
  // A mistyped approval is refused too, and says nothing about the proposal.
  return next?.type === "refusal" && next.check !== "approval-matches" ? next.check : "passed";
}

function judgeAgain(id: string, assessment: Assessment, site: Site, moment: Moment): Judgement {
  if (assessment.decision !== "execute" || assessment.halt || assessment.timing)
    return judgement(assessment, undefined, undefined);
  const drafted = draft(id, intentOfAssessment(assessment), site, moment);
  if (!("legs" in drafted)) return judgement(assessment, undefined, drafted.check);
  const verdict = GATE.review(drafted, { ...site.domain, ...moment });
  return judgement(assessment, drafted, verdict.granted ? "passed" : verdict.check);
}

/** Overtaken by events, or refused for a battery or a queue that the journal does not hold. */
function wasOvertaken(row: Row<"proposal">, gate: string | undefined): boolean {
  const rearmed = gate === "armed" && row.moment.motion.state !== "disarmed";
  return (
    rearmed || ["interrupted", "battery", "queue"].includes(gate ?? "") || gate?.startsWith("same-") === true
  );
}

/** Decides each instruction in the journal again, in the state that it was given in. */
export async function* replay(journal: JournalReader, against?: Against): AsyncGenerator<Replayed> {
  const model = await against?.assessor.settled();
  if (model?.state === "failed") throw new Error(model.reason);
  const modelId = model?.state === "ready" ? model.sha256.slice(0, 16) : undefined;
  let cached: { key: string; site: Site } | undefined;

  for (const instruction of journal.rows({ type: "instruction" })) {
    if (instruction.type !== "instruction") continue;
    const { id, mapId, configId } = instruction;
    const row = [...journal.rows({ id: id ?? "", type: "proposal" })][0] as Row<"proposal"> | undefined;
    if (id === null || !row?.assessment) continue;
    if (cached?.key !== mapId + configId) {
      // They were lost with a damaged page.
      if (!journal.document(configId) || !journal.document(mapId)) continue;
      const config = parseConfig(journal.document(configId), `The journal's config ${configId}`);
      const recorded = siteOf(config, restoreMap(journal.document(mapId), `The journal's map ${mapId}`));
      cached = { key: mapId + configId, site: against?.change(recorded) ?? recorded };
    }
    const { site } = cached;
    const request = assessRequestOf(instruction, site);
    const readAfresh = against && (site.map.id !== mapId || modelId !== row.modelId);
    const assessment = readAfresh
      ? await against.assessor.assess(request)
      : reassess(request, row.assessment.evidence);

    const gate = recordedVerdict(journal, row, id);
    const overtaken = wasOvertaken(row, gate);
    const pose = row.trip?.basis.pose ?? row.moment.motion.pose;
    const moment = { ...row.moment, motion: { ...row.moment.motion, pose } };
    const before = overtaken
      ? judgement(row.assessment, undefined, undefined)
      : judgement(row.assessment, row.trip, gate);
    const after = overtaken
      ? judgement(assessment, undefined, undefined)
      : judgeAgain(id, assessment, site, moment);
    yield {
      id,
      text: instruction.text,
      before,
      after,
      same: JSON.stringify(before) === JSON.stringify(after),
    };
  }
}
