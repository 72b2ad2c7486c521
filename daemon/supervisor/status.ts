import { type Caller, speaksFor } from "../core/contract/caller.ts";
import { type Errand, isHoming, stepsLeft } from "../core/errands/errand.ts";
import { stepsToResume, stopIdsOf } from "../core/errands/steps.ts";
import type { Labelled } from "../core/messages/replies.ts";
import type { ErrandView, LidarView, ScheduleView, Status, TripView } from "../core/messages/status.ts";
import { momentText } from "../reader/calendar.ts";
import type { ErrandRunner } from "./errands/runner.ts";
import type { Stages } from "./errands/stages.ts";
import { recipientsOf } from "./errands/waits.ts";
import { recoverySteps } from "./robot/recovery-steps.ts";
import type { Services } from "./services.ts";

const MOST_MAP_WARNINGS = 10;

interface Sources {
  services: Services;
  stages: Stages;
  ready: boolean;
  lidar: LidarView | null;
}

function isOwnOrOperator(caller: Caller, requester: string): boolean {
  return caller.name === requester || speaksFor(caller, requester);
}

function labelled({ situation }: Services, id: string): Labelled {
  return { id, label: situation.labels([id]) };
}

function errandView(
  services: Services,
  errand: Errand,
  caller: Caller,
  stopIds: string[] = stopIdsOf(stepsLeft(errand)),
): ErrandView {
  const { id, requester, utterance } = errand;
  const stops = stopIds.map((stopId) => labelled(services, stopId));
  return { id, requester, text: isOwnOrOperator(caller, requester) ? utterance.text : null, stops };
}

function tripView(runner: ErrandRunner, caller: Caller, { services, stages }: Sources): TripView {
  const { errand, phase, waiting, detours } = runner;
  const legs = phase.name === "driving" ? phase.permit.legs.slice(phase.legsDone) : [];
  const mayEnd = stages.dispatcher.mayEndWait(caller);
  return {
    ...errandView(services, errand, caller),
    remaining: stopIdsOf(stepsLeft(errand)),
    route: legs.flatMap((leg) => leg.points),
    holding: services.situation.motion.status().trip?.holding ?? false,
    waiting: waiting
      ? {
          stop: labelled(services, waiting.stopId),
          leftS: Math.max(0, waiting.leftS),
          mayEnd,
          purpose: waiting.purpose ?? null,
          recipients: recipientsOf(errand, waiting, services.situation),
          message: (mayEnd && waiting.message) || null,
        }
      : null,
    detours: detours.count,
    homing: isHoming(errand),
  };
}

function scheduleViews(services: Services): ScheduleView[] {
  const views = services.situation.schedules.flatMap(({ id, owner, steps, timing, nextAtMs }) => {
    if (nextAtMs === null) return [];
    const stops = stopIdsOf(steps).map((stopId) => labelled(services, stopId));
    const [nextAt, next] = [new Date(nextAtMs).toISOString(), momentText(nextAtMs)];
    return { id, owner, stops, when: timing.text, repeats: "cron" in timing, nextAt, next };
  });
  return views.sort((a, b) => Date.parse(a.nextAt) - Date.parse(b.nextAt));
}

function shortened(warnings: string[]): string[] {
  const more = warnings.length - MOST_MAP_WARNINGS;
  return more > 1 ? [...warnings.slice(0, MOST_MAP_WARNINGS), `and ${more} more`] : warnings;
}

export function statusFor(caller: Caller, sources: Sources): Status {
  const { services, stages, ready, lidar } = sources;
  const { situation, recorder, announcer, battery, errands } = services;
  const { approvals, armings, queue, instructions } = stages;
  const { runner } = stages.dispatcher;
  const { config, configId, map } = situation.site;
  const { dock } = situation;
  const { state, pose, poseTrusted, uncertaintyM, speedMps, topSpeedMps, stopUnconfirmed, board, inputs } =
    situation.motion.status();
  const proposals = errands
    .in("proposed")
    .filter(({ requester }) => isOwnOrOperator(caller, requester))
    .sort((a, b) => a.stage.proposal.madeAtS - b.stage.proposal.madeAtS)
    .map((errand) => approvals.offerOf(errand));
  const open = instructions.questionOf(caller.name);
  const resumable = stages.resumableBy(caller);
  const stopsToResume = resumable ? stopIdsOf(stepsToResume(resumable.steps, resumable.stage.step)) : [];
  const isUnderWay = (runner && !runner.waiting) || stages.mapping.isDriving;
  const facts: Omit<Status, "recovery" | "recoverySteps"> = {
    you: caller,
    ready,
    state: state === "idle" && isUnderWay ? "moving" : state,
    paused: situation.isPaused,
    pausedBy: situation.pausedBy ?? null,
    recovering: situation.isRecovering,
    mayArm: armings.mayArm(caller),
    robot: {
      radiusM: config.robot.radius_m,
      simulated: config.driver.kind === "simulator",
      tray: config.robot.tray === true,
    },
    pose,
    poseTrusted,
    uncertaintyM,
    speedMps,
    topSpeedMps,
    stop: armings.latch ?? null,
    stopUnconfirmed,
    candidates: armings.candidates,
    trip: runner ? tripView(runner, caller, sources) : null,
    queue: queue.entries.map((errand) => ({
      ...errandView(services, errand, caller),
      state: errand.stage.is === "queued" ? "waiting" : "unconfirmed",
    })),
    schedules: scheduleViews(services),
    clock: services.trustedClock.view(),
    rounds: config.policy.rounds.map(({ name }) => name),
    resumable: stopsToResume,
    cutShort: resumable ? errandView(services, resumable, caller, stopsToResume) : null,
    proposal: proposals.findLast(({ requester }) => requester === caller.name) ?? null,
    proposals,
    question: open?.stage.text ?? null,
    asking: open ? { id: open.id, text: open.stage.text, options: open.stage.question.options } : null,
    notices: announcer.noticesFor(caller),
    unavailable: [...situation.unavailable],
    battery: battery.view(),
    dock: dock ? { pose: dock.pose, contacts: dock.contacts, docked: battery.isDocked() } : null,
    lidar: lidar && { state: lidar.state, detail: lidar.detail, fit: lidar.fit },
    model: situation.assessor.model(),
    board,
    inputs,
    damage: armings.damage ?? null,
    journalProblem: recorder.problem ?? null,
    mapId: map.id,
    mapUpdate: situation.mapUpdates.current ?? null,
    mapping: stages.mapping.status(),
    mapWarnings: shortened(situation.mapWarnings ?? map.warnings),
    configId,
  };
  const steps = recoverySteps(facts);
  return { ...facts, recovery: steps.map(({ remedy }) => remedy), recoverySteps: steps };
}

/** The parts of a status that can change with no entry in the journal, as coarsely as a person sees them. */
export function unjournalledFacts(
  { situation, battery, recorder, trustedClock }: Services,
  lidar: LidarView | null,
): unknown[] {
  const { state, pose, poseTrusted, speedMps, stopUnconfirmed, board, inputs } = situation.motion.status();
  const charge = battery.view();
  return [
    [pose.x, pose.y, pose.heading, speedMps].map((value) => Math.round(value * 100)),
    [state, poseTrusted, stopUnconfirmed, board.ready, inputs.map(({ problem }) => problem === null)],
    [charge?.state, charge?.volts?.toFixed(1), lidar?.state],
    [situation.assessor.model().state, recorder.problem, situation.isRecovering, trustedClock.view().trusted],
  ];
}
