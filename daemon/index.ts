// The package's public surface. What is exported here can never be taken back.
export { ApiError, Client, type ClientOptions, type RobotEvent } from "./api/http/client.ts";
export { type AssessorOptions, type MapAssessor, openAssessor } from "./api/map-assessor.ts";
export type { Assessed as Assessment, Ending, Reply } from "./core/messages/replies.ts";
export type { PlaceView as Place, Status } from "./core/messages/status.ts";
