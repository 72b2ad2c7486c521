// The corrections that the daemon offers for a ROS map that has been chosen and not yet saved.
import type { VNode } from "preact";
import type { Corrections, Offer } from "../../site/maps/offers.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card, NumberField } from "../parts/fields.tsx";
import { capitalised, sentence } from "../parts/wording.ts";
import { draft, session } from "./draft.ts";
import { previewed } from "./uploads.ts";

const SWITCHES = {
  invert: "Swap dark and light",
  keepUnknown: "Keep unseen grey unknown",
  clearSpecks: "Clear specks from open floor",
} as const;

export function CorrectionsCard(): VNode | null {
  const { busy, problem, run } = useAction();
  const { floorPlan } = draft.value;
  if (!floorPlan?.upload) return null;
  const { upload, offers = [], mismatch } = floorPlan;
  const correct = (corrections: Corrections): Promise<void> =>
    run(async () => {
      const corrected = await previewed({ ...upload, ...corrections }, mismatch);
      // It may have been undone or saved meanwhile.
      if (draft.value.floorPlan === floorPlan) session.change({ floorPlan: corrected });
    });
  const take = ({ option, value }: Offer): Promise<void> => correct({ [option]: value });
  return (
    <Card title="How the picture is read">
      <Problem text={problem} />
      {offers.map((offer) => (
        <div key={offer.option} class="note caution stack">
          <p>{sentence(offer.problem)}</p>
          <button type="button" disabled={busy} onClick={() => take(offer)}>
            {capitalised(offer.remedy)}
          </button>
        </div>
      ))}
      {(Object.keys(SWITCHES) as (keyof typeof SWITCHES)[]).map((option) => (
        <label key={option} class="tick">
          <input
            type="checkbox"
            checked={upload[option] ?? false}
            disabled={busy}
            onChange={(event) => correct({ [option]: event.currentTarget.checked })}
          />
          {SWITCHES[option]}
        </label>
      ))}
      <NumberField
        label="Darkness that counts as wall, from 0 to 1, if not the YAML's"
        value={upload.occupiedThresh}
        min={0.02}
        max={1}
        onChange={(occupiedThresh) => correct({ occupiedThresh })}
      />
    </Card>
  );
}
