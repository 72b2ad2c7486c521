import { effect, signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import type { Notice } from "../../core/messages/status.ts";
import { link, status } from "../link/live.ts";
import { wasLinkRefused } from "../link/pairing.ts";
import { mapProblem } from "../link/site-map.ts";
import { stopResult } from "../link/stop.ts";
import { Icon, IconButton } from "../parts/icon.tsx";
import { noticeText, timeText } from "../parts/wording.ts";

interface BannerProps {
  tone: "good" | "caution" | "urgent";
  onDismiss?(): void;
  children: ComponentChildren;
}

function Banner({ tone, onDismiss, children }: BannerProps): VNode {
  return (
    <div class={`banner ${tone}`} role={tone === "good" ? undefined : "alert"}>
      {tone !== "good" && <Icon name="warning" />}
      <p class="grow">{children}</p>
      {onDismiss && <IconButton icon="close" label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}

/** Beside the map, the other kinds have a card of their own. */
const ENDINGS: Notice["kind"][] = ["arrived", "gave-up", "not-driven", "battery"];

/** What came before the page was opened is no news, but what came while the phone slept is. */
const seenSeq = signal<number>();
effect(() => {
  if (status.value) seenSeq.value = seenSeq.peek() ?? status.value.notices.at(-1)?.seq ?? 0;
});

function NewNotice({ notice, besideMap }: { notice: Notice | undefined; besideMap: boolean }): VNode | null {
  if (!notice || notice.seq <= (seenSeq.value ?? 0) || (besideMap && !ENDINGS.includes(notice.kind)))
    return null;
  const dismiss = (): void => {
    seenSeq.value = notice.seq;
  };
  return (
    <Banner
      tone={["started", "arrived", "waiting"].includes(notice.kind) ? "good" : "caution"}
      onDismiss={dismiss}
    >
      {timeText(notice.at)} · {noticeText(notice)}
    </Banner>
  );
}

export function Alerts({ besideMap }: { besideMap: boolean }): VNode {
  const [now, connection] = [status.value, link.value];
  const dismissLink = (): void => {
    wasLinkRefused.value = false;
  };
  const dismissStop = (): void => {
    stopResult.value = undefined;
  };
  return (
    <div class="alerts" aria-live="polite">
      {stopResult.value === "failed" && (
        <Banner tone="urgent" onDismiss={dismissStop}>
          The stop did not get through. Press the emergency stop on the robot.
        </Banner>
      )}
      {now?.stopUnconfirmed && (
        <Banner tone="urgent">The wheels may still be turning. Cut the motors' power.</Banner>
      )}
      {stopResult.value === "stopped" && !now && <Banner tone="good">The robot has been stopped.</Banner>}
      {connection.state === "lost" && (
        <Banner tone="caution">
          <strong>
            No connection{connection.heardAt && ` since ${timeText(connection.heardAt, "medium")}`}.
          </strong>{" "}
          The robot may be moving. {connection.reason} Trying again…
        </Banner>
      )}
      {now && wasLinkRefused.value && (
        <Banner tone="caution" onDismiss={dismissLink}>
          That pairing link was not accepted. This device is still paired as {now.you.name}.
        </Banner>
      )}
      {now && mapProblem.value && <Banner tone="caution">The map did not load. {mapProblem.value}</Banner>}
      {now?.mapUpdate && (
        <Banner tone="caution">
          {now.mapUpdate.stage === "failed"
            ? `No trip can start until the map is saved or reloaded again. ${now.mapUpdate.detail}`
            : `The map has changed. New trips wait, since ${now.mapUpdate.detail}.`}
        </Banner>
      )}
      <NewNotice notice={now?.notices.at(-1)} besideMap={besideMap} />
    </div>
  );
}
