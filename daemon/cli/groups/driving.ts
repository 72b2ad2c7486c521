import type { Group } from "./group.ts";

export const DRIVING: Group = {
  title: "Driving",
  rows: {
    demo: ["Drive a simulated robot in the built-in home", () => import("../commands/demo.ts")],
    run: ["Run the daemon in the foreground", () => import("../commands/run.ts")],
    arm: ["Allow motion, after every start and every stop", () => import("../commands/arm.ts")],
    ask: ["Give an instruction, or answer a question", () => import("../commands/ask.ts")],
    approve: ["Approve a proposal that is waiting", () => import("../commands/approve.ts")],
    prompt: ["Talk to a running daemon, a line at a time", () => import("../commands/prompt.ts")],
    stop: ["Stop the robot and disarm it", () => import("../commands/stop.ts")],
    pause: ["Hold the robot at once, staying armed", () => import("../commands/pause.ts")],
    continue: ["Let a paused robot go on", () => import("../commands/continue.ts")],
    cancel: ["Brake and end the trip, staying armed", () => import("../commands/cancel.ts")],
    resume: ["Propose what is left of a stopped trip", () => import("../commands/resume.ts")],
    confirm: ["Keep a queued trip after a stop or a restart", () => import("../commands/confirm.ts")],
    done: ["Say that the tray has been loaded or unloaded", () => import("../commands/done.ts")],
    "dock mark": ["Learn the charger that the robot stands on", () => import("../commands/dock-mark.ts")],
    "dock forget": ["Forget the charger", () => import("../commands/dock-forget.ts")],
    dock: ["Drive onto the charger", () => import("../commands/dock.ts")],
    charger: ["Say that the robot is plugged in, or unplugged", () => import("../commands/charger.ts")],
    status: ["Show the state, and after a stop how to go on", () => import("../commands/status.ts")],
    feed: ["Pass sensor readings to the daemon", () => import("../commands/feed.ts")],
    place: ["Mark a place as unavailable, or available again", () => import("../commands/place.ts")],
    reload: ["Read the map and policy again", () => import("../commands/reload.ts")],
  },
};
