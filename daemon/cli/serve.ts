import { linkWithToken } from "../api/http/addresses.ts";
import { type Daemon, type DaemonOptions, startDaemon } from "../app/daemon.ts";
import { Notifier } from "../app/notifier.ts";
import { messageOf } from "../platform/input-error.ts";
import { log } from "../platform/log.ts";
import { shutdownSignal } from "./shutdown.ts";
import { effectLines } from "./wording.ts";

const CLOSED_TO_OTHERS = 0o007;

/** A log is read by others and kept, so only a terminal is shown the token. */
function consoleLines({ consoleAddresses, tokens }: Daemon): string[] {
  const addresses = consoleAddresses();
  if (!addresses) return [];
  const { local, network } = addresses;
  return [
    process.stderr.isTTY
      ? `The console is at ${linkWithToken(local, tokens.ownerToken)}`
      : `The console is at ${local} (for a link that lets you in: \`surefoot pair NAME --role operator\`).`,
    ...(network.length > 0 ? [`Phones reach it, over plain HTTP, at ${network.join(" or ")}`] : []),
  ];
}

/** Runs the daemon until SIGTERM or SIGINT. SIGHUP reloads the map and policy. */
export async function serveUntilSignalled(options: Omit<DaemonOptions, "log">): Promise<void> {
  // As under systemd: a state folder that was already there may be open to every user.
  process.umask(process.umask(CLOSED_TO_OTHERS) | CLOSED_TO_OTHERS);
  const signal = shutdownSignal();
  const notifier = process.env.NOTIFY_SOCKET ? new Notifier() : undefined;
  const daemon = await startDaemon({ ...options, log });
  notifier?.follow(daemon);
  process.on("SIGHUP", () => {
    daemon.reloader.reload().then(
      (effect) => log(["Reloaded.", ...effectLines(effect)].join(" "), "info"),
      (error) => log(messageOf(error), "error"),
    );
  });

  const { robot, driver } = daemon.config;
  const { topSpeedMps } = daemon.supervisor.status();
  for (const line of consoleLines(daemon)) log(line, "info");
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
