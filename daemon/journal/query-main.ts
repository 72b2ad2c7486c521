// The process that answers a daemon's queries. It only reads, so it can never hold up a write.
import { serveJobs } from "../platform/worker.ts";
import { queryJobsOn } from "./queries.ts";
import { readJournal } from "./reader.ts";

serveJobs(queryJobsOn(readJournal(process.argv[2] as string)));
