import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Config, loadConfig } from "../../config/config.ts";
import { problemsError } from "../../platform/input-error.ts";
import { packageFile } from "../../platform/package-root.ts";
import { loadSite, type Site } from "../../site/site.ts";
import { type Layout, layoutUnder } from "./layout.ts";

/** The unit's ProtectHome and PrivateTmp hide these from the daemon. */
const HIDDEN_FOLDERS = /^\/(home|root|run\/user|tmp|var\/tmp)\//;
/** Quotes would break a udev rule, and wildcards would widen it. */
const DEVICE_PATH = /^\/dev\/([^"\\*?[\]|\s]+)$/;

function portsOf({ driver, lidar }: Config): { section: string; port: string }[] {
  return Object.entries({ driver, lidar }).flatMap(([section, device]) =>
    device && "port" in device ? { section, port: device.port } : [],
  );
}

function hiddenFiles(
  pathsByKey: [string, string | undefined][],
  { root }: Layout,
  remedy = "/etc/surefoot/maps",
): string[] {
  return pathsByKey.flatMap(([key, path = ""]) => {
    const inRoot = path.startsWith(join(root, "/")) ? join("/", path.slice(root.length)) : path;
    return HIDDEN_FOLDERS.test(inRoot) ? `${key}: the service cannot see ${path}; move it to ${remedy}` : [];
  });
}

function sandboxProblems(config: Config, layout: Layout): string[] {
  const { state_dir, map, model, mqtt, speech } = config;
  const problems: string[] = [];
  const { state } = layoutUnder("/");
  if (![state, layout.state].includes(state_dir)) {
    problems.push(`state_dir: must be ${state}, where the service keeps its state`);
  }
  const others = {
    "speech.command": speech?.command[0],
    "mqtt.password_file": mqtt?.password_file,
    "mqtt.ca_file": mqtt?.ca_file,
  };
  problems.push(...hiddenFiles(Object.entries({ map, "model.file": model.file }), layout));
  problems.push(...hiddenFiles(Object.entries(others), layout, "/etc/surefoot"));
  for (const { section } of portsOf(config).filter(({ port }) => !DEVICE_PATH.test(port))) {
    problems.push(`${section}.port: must be a plain path under /dev, such as one in /dev/serial/by-id`);
  }
  return problems;
}

/** Throws unless this release could start on the config and its map from inside the unit's sandbox. */
export function loadServiceSite(layout: Layout): Site {
  const problems = sandboxProblems(loadConfig(layout.config), layout);
  if (problems.length > 0) throw problemsError(layout.config, problems);
  const site = loadSite(layout.config);
  const pictures = hiddenFiles(
    site.map.pictureFiles.map((file) => ["its floor plan or a mask", resolve(file)]),
    layout,
  );
  if (pictures.length > 0) throw problemsError(site.config.map, pictures);
  return site;
}

/** Undefined where no device has a port. */
export function udevRuleFor(config: Config): string | undefined {
  const template = readFileSync(packageFile("systemd/surefoot.rules"), "utf8");
  const names = portsOf(config).flatMap(({ port }) => DEVICE_PATH.exec(port)?.[1] ?? []);
  return names.map((name) => template.replaceAll("@PORT@", () => name)).join("") || undefined;
}
