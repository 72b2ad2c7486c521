import { messageOf } from "../config/input-error.ts";
import { loadSite } from "../config/site.ts";
import { type DaemonOptions, startDaemon } from "../supervisor/daemon.ts";
import { shutdownSignal } from "./shutdown.ts";
import { warn } from "./terminal.ts";
import { effectLines } from "./wording.ts";

/** Runs the daemon until SIGTERM or SIGINT. SIGHUP reloads the map and policy. */
export async function serveUntilSignalled(options: Omit<DaemonOptions, "log">): Promise<void> {
  const signal = shutdownSignal();
  const daemon = await startDaemon({ ...options, log: warn });
  process.on("SIGHUP", () => {
    try {
      warn(["Reloaded.", ...effectLines(daemon.supervisor.reload(loadSite(options.configFile)))].join(" "));
    } catch (error) {
      warn(messageOf(error));
    }
  });

  const { listen, robot, driver } = daemon.config;
  const { topSpeedMps } = daemon.supervisor.status();
  if (listen) warn(`listen: this version has no HTTP interface, so nothing listens on ${listen}.`);
  if (topSpeedMps < robot.max_speed_mps) {
    warn(`The board's own time-out is long, so the top speed is ${topSpeedMps.toFixed(2)} m/s.`);
  }
  void daemon.assessor.settled().then((model) => {
    if (model.state === "failed") warn(model.reason);
    warn(`Running on ${driver.kind}, disarmed.`);
  });
  await signal;
  await daemon.close();
}
