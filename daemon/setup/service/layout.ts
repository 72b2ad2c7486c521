import { existsSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { putInPlace, writeWhole } from "../../platform/replace-file.ts";

/** Where an installation keeps its files. The unit names the same places. */
export interface Layout {
  root: string;
  releases: string;
  current: string;
  previous: string;
  command: string;
  config: string;
  /** The service may write here, so that the console can save the map. */
  maps: string;
  state: string;
  unit: string;
  udevRule: string;
  sysusers: string;
  tmpfiles: string;
}

export function layoutUnder(root: string): Layout {
  return {
    root,
    releases: join(root, "opt/surefoot/releases"),
    current: join(root, "opt/surefoot/current"),
    previous: join(root, "opt/surefoot/previous"),
    command: join(root, "usr/local/bin/surefoot"),
    config: join(root, "etc/surefoot/surefoot.yaml"),
    maps: join(root, "etc/surefoot/maps"),
    state: join(root, "var/lib/surefoot"),
    unit: join(root, "etc/systemd/system/surefoot.service"),
    udevRule: join(root, "etc/udev/rules.d/99-surefoot.rules"),
    sysusers: join(root, "etc/sysusers.d/surefoot.conf"),
    tmpfiles: join(root, "etc/tmpfiles.d/surefoot.conf"),
  };
}

export function releaseBehind(link: string): string | undefined {
  return existsSync(link) ? realpathSync(link) : undefined;
}

export function replaceFile(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeWhole(path, text);
}

/** The link is relative, so it holds wherever the root is mounted. */
export function replaceLink(path: string, target: string): void {
  mkdirSync(dirname(path), { recursive: true });
  putInPlace(path, (draft) => symlinkSync(relative(realpathSync(dirname(path)), target), draft));
}
