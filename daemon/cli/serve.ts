import { messageOf } from "../config/input-error.ts";
import { loadSite } from "../config/site.ts";
import { log } from "../service/log.ts";
import { Notifier } from "../service/notifier.ts";
import { type DaemonOptions, startDaemon } from "../supervisor/daemon.ts";
import { shutdownSignal } from "./shutdown.ts";
import { effectLines } from "./wording.ts";

/** Runs the daemon until SIGTERM or SIGINT. SIGHUP reloads the map and policy. */
export async function serveUntilSignalled(options: Omit<DaemonOptions, "log">): Promise<void> {
  const signal = shutdownSignal();
  const notifier = process.env.NOTIFY_SOCKET ? new Notifier() : undefined;
  const daemon = await startDaemon({ ...options, log });
  notifier?.follow(daemon);
  process.on("SIGHUP", () => {
    try {
      const effect = daemon.supervisor.reload(loadSite(options.configFile));
      log(["Reloaded.", ...effectLines(effect)].join(" "), "info");
    } catch (error) {
      log(messageOf(error), "error");
    }
  });

  const { listen, robot, driver } = daemon.config;
  const { topSpeedMps } = daemon.supervisor.status();
  if (listen) log(`listen: this version has no HTTP interface, so nothing listens on ${listen}.`, "info");
  if (topSpeedMps < robot.max_speed_mps) {
    log(`The board's own time-out is long, so the top speed is ${topSpeedMps.toFixed(2)} m/s.`, "info");
  }
  void Promise.race([daemon.assessor.settled(), signal]).then((model) => {
    if (typeof model === "string") return;
    if (model.state === "failed") log(model.reason, "error");
    log(`Running on ${driver.kind}, disarmed.`, "info");
  });
  await signal;
  await Promise.all([daemon.close(), notifier?.stopping()]);
}
