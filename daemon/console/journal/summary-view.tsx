import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Summary } from "../../journal/day-summary.ts";
import { call } from "../link/http.ts";
import { journalSeq } from "../link/live.ts";
import { Problem, useLoaded } from "../parts/action.tsx";
import { Card, Facts, Field, Sheet } from "../parts/fields.tsx";
import { capitalised } from "../parts/wording.ts";
import { CorrectionsCard } from "./corrections.tsx";

const REFRESH_MS = 3000;

type Count = [name: string, count: number];

function byCause(causes: Summary["stops"]): Count[] {
  return causes.map(({ label, count }) => [label, count]);
}

function Counts({ title, rows }: { title: string; rows: Count[] }): VNode {
  return <Card title={title}>{rows.length > 0 ? <Facts rows={rows} /> : <p class="quiet">None</p>}</Card>;
}

function Figures({ summary }: { summary: Summary }): VNode {
  const { instructions, trips, distanceM, questions, refusals, stops, unknownWords } = summary;
  const outcomes = Object.entries(trips).map(
    ([outcome, count]): Count => [capitalised(outcome.replace("-", " ")), count],
  );
  return (
    <>
      <div class="figures">
        <Facts
          rows={[
            ["Requests", instructions],
            ["Trips completed", trips.completed ?? 0],
            ["Distance", `${distanceM.toFixed(0)} m`],
            ["Questions asked", questions],
          ]}
        />
      </div>
      <div class="counts">
        <Counts title="Trips" rows={outcomes} />
        <Counts title="Refusals" rows={byCause(refusals)} />
        <Counts title="Stops" rows={byCause(stops)} />
        <Counts title="Words it did not know" rows={unknownWords.map(({ word, count }) => [word, count])} />
      </div>
    </>
  );
}

export function SummaryView(): VNode {
  // Empty means the robot's own today, which may not be this device's.
  const [day, setDay] = useState("");
  // A summary reads the whole day, so it follows the journal at a walking pace.
  const [seq, setSeq] = useState(journalSeq.peek());
  useEffect(() => {
    const timer = setInterval(() => setSeq(journalSeq.peek()), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const { value, problem } = useLoaded(() => call("GET /summary", { day: day || undefined }), [day, seq]);
  return (
    <Sheet label="The day's summary">
      <Field label="Day">
        <input
          type="date"
          value={day || value?.day}
          onChange={(event) => setDay(event.currentTarget.value)}
        />
      </Field>
      <Problem text={problem} />
      {value && (day === "" || day === value.day) && <Figures summary={value} />}
      <CorrectionsCard />
    </Sheet>
  );
}
