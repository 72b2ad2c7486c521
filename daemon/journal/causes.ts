// The causes of refusals and stops, as a person would say them.
const REFUSALS: Record<string, string> = {
  "not-a-trip": "Not a request for a trip",
  "not-on-the-map": "No such place on the map",
  "conflicts-with-the-map": "The words and the map disagree",
  armed: "The robot was disarmed",
  idle: "Another trip was under way",
  interrupted: "A stop or a cancel came first",
  "approval-matches": "No such proposal was waiting",
  "approval-fresh": "Approved too late",
  "same-map": "The map had changed",
  "same-policy": "The policy had changed",
  "same-pose": "The robot had moved",
  "same-stops": "A stop had been moved",
  "saved-map": "The saved map was not in force",
  "known-place": "A place that has left the map",
  "permitted-place": "A place that the policy forbids",
  "available-place": "A closed place",
  avoidable: "A room with no outline to avoid",
  route: "No route",
  battery: "The battery or its charger",
  queue: "The queue was full",
  sensors: "A required sensor was missing",
  calibration: "The calibration had expired",
  model: "The model failed",
  journal: "The journal could not be written",
  length: "The text was too long",
};

const STOPS: Record<string, string> = {
  operator: "A person stopped it",
  shutdown: "The daemon was shut down",
  tick: "Motion ran late",
  lease: "The supervisor ran late",
  board: "The motor board",
  wheel: "A wheel or its encoder",
  drift: "It was unsure where it was",
  "lidar-lost": "The lidar lost its place",
  "lidar-blind": "The lidar saw nothing",
  "emergency-stop": "The emergency-stop switch",
  "available-place": "Its stop was closed",
  "supervisor-process": "The daemon died or lost power",
};

export function causeLabel(of: "refusal" | "stop", cause: string): string {
  const other = `${of === "stop" ? "Stopped" : "Refused"} by the check "${cause}"`;
  return new Map(Object.entries(of === "stop" ? STOPS : REFUSALS)).get(cause) ?? other;
}
