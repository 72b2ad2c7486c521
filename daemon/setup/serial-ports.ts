import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";

export interface SerialPortName {
  /** The name to put in a config. */
  path: string;
  device: string;
  /** False for a name that another device may get after a reboot or a replug. */
  stable: boolean;
}

const USB_PORT = /^tty(ACM|USB)\d+$/;
/** The pin headers of a Raspberry Pi and a Jetson. */
const BUILT_IN_PORT = /^(serial|ttyAMA|ttyTHS)\d+$/;

function entriesOf(folder: string, pattern = /./): string[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => pattern.test(name)) : [];
  return names.sort().flatMap((name) => (existsSync(join(folder, name)) ? join(folder, name) : []));
}

/**
 * Identical adapters share one id, which goes to whichever came last, and differ only in their socket. A port
 * with no id gives that away, but not whose twin it is, so no id of its class is trusted.
 */
function idsOf(devFolder: string): { own: string[]; mayBeShared: string[] } {
  const ids = entriesOf(join(devFolder, "serial/by-id"));
  const named = ids.map((id) => realpathSync(id));
  const classOf = (path: string): string => realpathSync(path).replace(/\d+$/, "");
  const twins = entriesOf(devFolder, USB_PORT).filter((port) => !named.includes(realpathSync(port)));
  const mayBeShared = ids.filter((id) => twins.map(classOf).includes(classOf(id)));
  return { own: ids.filter((id) => !mayBeShared.includes(id)), mayBeShared };
}

export function maySwap(path: string, devFolder = "/dev"): boolean {
  return idsOf(devFolder).mayBeShared.includes(path);
}

/** Each port once, by its best name. It opens none, since that would restart an Arduino. */
export function listSerialPorts(devFolder = "/dev"): SerialPortName[] {
  const stableNames = [
    ...idsOf(devFolder).own,
    ...entriesOf(join(devFolder, "serial/by-path")),
    ...entriesOf(devFolder, BUILT_IN_PORT),
  ];
  const ports = new Map<string, SerialPortName>();
  for (const path of [...stableNames, ...entriesOf(devFolder, USB_PORT)]) {
    const device = realpathSync(path);
    if (!ports.has(device)) ports.set(device, { path, device, stable: stableNames.includes(path) });
  }
  return [...ports.values()];
}

/** A name that outlasts a replug, for a port that was given by one that does not. */
export function stableNameFor(path: string, devFolder = "/dev"): string | undefined {
  const device = maySwap(path, devFolder) ? realpathSync(path) : path;
  return listSerialPorts(devFolder).find(
    (port) => port.device === device && port.stable && port.path !== path,
  )?.path;
}
