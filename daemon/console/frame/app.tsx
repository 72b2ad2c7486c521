import { signal } from "@preact/signals";
import type { ComponentChildren, FunctionComponent, VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { DriveView } from "../drive/drive-view.tsx";
import { EditorView } from "../editor/editor-view.tsx";
import { JournalView } from "../journal/journal-view.tsx";
import { SummaryView } from "../journal/summary-view.tsx";
import { isOperator, link, you } from "../link/live.ts";
import { stopRobot } from "../link/stop.ts";
import { MappingView } from "../mapping/mapping-view.tsx";
import { Problem } from "../parts/action.tsx";
import { messageOf } from "../parts/helpers.ts";
import { Icon, type IconName } from "../parts/icon.tsx";
import { Alerts } from "./alerts.tsx";
import { PairingView } from "./pairing-view.tsx";
import { SettingsView } from "./settings-view.tsx";
import { StateLine } from "./state-line.tsx";

interface Tab {
  hash: string;
  title: string;
  icon: IconName;
  View: FunctionComponent;
  forOperators?: true;
}

const DRIVE: Tab = { hash: "#/", title: "Robot", icon: "drive", View: DriveView };
const TABS: Tab[] = [
  DRIVE,
  { hash: "#/journal", title: "Journal", icon: "journal", View: JournalView, forOperators: true },
  { hash: "#/summary", title: "Summary", icon: "today", View: SummaryView, forOperators: true },
  { hash: "#/map", title: "Edit map", icon: "map", View: EditorView, forOperators: true },
  { hash: "#/settings", title: "Settings", icon: "person", View: SettingsView },
];

/** It is reached from the editor, and has no tab of its own. */
const MAPPING: Tab = { hash: "#/mapping", title: "Make a map", icon: "map", View: MappingView };

const hash = signal(location.hash);
addEventListener("hashchange", () => {
  hash.value = location.hash;
});

/** A defect in one part must neither freeze it nor take the STOP button with it. */
function Guarded({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error] = useErrorBoundary();
  return error ? (
    <Problem text={`This part of the page failed: ${messageOf(error)}. Load the page again.`} />
  ) : (
    children
  );
}

export function App(): VNode {
  const tabs = TABS.filter((tab) => !tab.forOperators || isOperator.value);
  const pages = isOperator.value ? [...tabs, MAPPING] : tabs;
  const shown = pages.find((tab) => tab.hash === hash.value) ?? DRIVE;
  const isPaired = link.value.state !== "unpaired";
  return (
    <div class="frame">
      <header>
        <button type="button" class="stop" aria-keyshortcuts="Escape" onClick={stopRobot}>
          STOP <kbd>Esc</kbd>
        </button>
        <p class="brand">
          <img src="icon.svg" alt="" width="28" height="28" />
          Surefoot
        </p>
        <Guarded>
          <StateLine />
        </Guarded>
        <Guarded>
          <Alerts besideMap={shown === DRIVE} />
        </Guarded>
      </header>
      {you.value && (
        <nav aria-label="Views">
          {tabs.map((tab) => (
            <a key={tab.hash} href={tab.hash} aria-current={tab === shown ? "page" : undefined}>
              <Icon name={tab.icon} />
              {tab.title}
            </a>
          ))}
        </nav>
      )}
      <main>
        <h1 class="unseen">{isPaired ? shown.title : "Surefoot"}</h1>
        <Guarded key={isPaired ? shown.hash : "pairing"}>
          {isPaired ? <shown.View /> : <PairingView />}
        </Guarded>
      </main>
    </div>
  );
}
