// Thirty days with no operator, on the virtual clock: 100 errands a day, an hourly round, faults and restarts.
//   npm run bench:month [-- --seed N] [--days N] [--every-second]
// Prints a line of JSON for each day and one for the whole, and exits with 1 unless that meets the targets.
import { parseArgs } from "node:util";
import { unmindedMonth } from "../support/month/month.ts";

const LEAST_SHARE_DONE = 0.99;
const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    days: { type: "string", default: "30" },
    "every-second": { type: "boolean" },
  },
});
// The month's calendar is in UTC, and so must the round's hours be.
process.env.TZ = "UTC";

const month = await unmindedMonth(Number(values.seed), {
  days: Number(values.days),
  errandsEachDay: 100,
  skipsRest: !values["every-second"],
  onDay: (day) => console.log(JSON.stringify(day)),
});
console.log(JSON.stringify(month, null, 1));
const isClean = month.escapes.length + month.operatorCalls.length + month.untold === 0;
if (!isClean || month.doneShareOfPossible < LEAST_SHARE_DONE) process.exitCode = 1;
