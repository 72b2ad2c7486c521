import { z } from "zod";
import { permitSchema } from "../contract/permit.ts";
import type { Pose } from "../geometry/geometry.ts";
import { poseSchema } from "../geometry/schemas.ts";
import type { Snapshot } from "./snapshot.ts";

const share = z.number().min(0).max(1);

/** The state that a proposal was made from, and is void without. */
const basisSchema = z.object({
  mapId: z.string(),
  policyId: z.string(),
  calibrationId: z.string(),
  modelId: z.string().nullable(),
  armId: z.string().nullable(),
  pose: poseSchema,
});

/** A trip that asks to be authorised. The gate trusts none of it. */
export const proposalSchema = z.object({
  id: z.string().min(1),
  skill: z.string(),
  madeAtS: z.number(),
  basis: basisSchema,
  legs: permitSchema.shape.legs,
  /** The stops that are poses, and not places. */
  poses: z.array(z.object({ id: z.string(), pose: poseSchema })).optional(),
  maxSpeedMps: z.number().positive(),
  constraints: z.object({
    slow: z.boolean(),
    avoid: z.array(z.string()),
    /** The private rooms that it is asked into. */
    enter: z.array(z.string()).optional(),
  }),
  risk: z.number().nonnegative(),
  confidence: share,
  /** Each choice made for the person, and each part of the sentence that the map could not confirm. */
  choices: z.array(z.string()),
  unchecked: z.array(z.string()),
});

export type Basis = z.infer<typeof basisSchema>;
export type Proposal = z.infer<typeof proposalSchema>;

/** What lets a trip start with nobody there to approve it. */
export type Rule = "home" | "dock" | "schedule" | "return";

export interface Approval {
  /** "operator" is a person. The others are claims, which the gate verifies: a waiver, an earlier approval, or a rule. */
  by: "operator" | "policy" | "earlier" | Rule;
  /** The person's, for the journal. */
  name?: string | undefined;
  earlier?: Consent & { stopsDone: number };
  proposalId: string;
  /** Of the proposal as it was shown. */
  digest: string;
}

/** An approval that outlasts its route. */
export interface Consent {
  proposal: Proposal;
  approval: Approval;
  /** The arming in which it was given, or last confirmed. */
  armId: string | null;
}

export function poseOf({ poses }: Pick<Proposal, "poses">, stopId: string): Pose | undefined {
  return poses?.find(({ id }) => id === stopId)?.pose;
}

export function basisOf({ mapId, policyId, calibrationId, modelId, motion }: Snapshot): Basis {
  return { mapId, policyId, calibrationId, modelId, armId: motion.armId, pose: motion.pose };
}

/** 64-bit FNV-1a. It shows that a proposal has changed; it is no signature. */
export function digestOf(proposal: Proposal): string {
  // In two halves, since big integers would hold up the lease on a long route. The prime is 2 ** 40 + 0x1b3.
  let [high, low] = [0xcbf29ce4, 0x84222325];
  for (const character of JSON.stringify(proposal)) {
    const mixed = (low ^ character.charCodeAt(0)) >>> 0;
    high = (high * 0x1b3 + (mixed << 8) + Math.floor((mixed * 0x1b3) / 2 ** 32)) >>> 0;
    low = (mixed * 0x1b3) >>> 0;
  }
  return ((BigInt(high) << 32n) | BigInt(low)).toString(16);
}

export function approvalOf(proposal: Proposal, by: Approval["by"]): Approval {
  return { by, proposalId: proposal.id, digest: digestOf(proposal) };
}
