// The mapping process. Closing a loop can take longer than motion will wait for a scan.
import { serveJobs } from "../platform/worker.ts";
import { mappingJobs } from "./link.ts";

serveJobs(mappingJobs());
