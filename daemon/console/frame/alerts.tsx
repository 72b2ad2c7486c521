import type { ComponentChildren, VNode } from "preact";
import { link, status } from "../link/live.ts";
import { dismissNews, news, SETBACKS } from "../link/news.ts";
import { pairingLink } from "../link/pairing.ts";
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

/** Beside the map, only endings are shown: the other kinds have a card of their own. */
function News({ besideMap }: { besideMap: boolean }): VNode {
  const shown = news.value.filter(({ kind }) => !besideMap || kind === "arrived" || SETBACKS.includes(kind));
  return (
    <>
      {shown.map((notice) => (
        <Banner
          key={notice.seq}
          tone={["started", "arrived", "waiting", "delivery"].includes(notice.kind) ? "good" : "caution"}
          onDismiss={dismissNews}
        >
          {timeText(notice.at)} · {noticeText(notice)}
        </Banner>
      ))}
    </>
  );
}

export function Alerts({ besideMap }: { besideMap: boolean }): VNode {
  const [now, connection] = [status.value, link.value];
  const dismissLink = (): void => {
    pairingLink.value = undefined;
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
      {pairingLink.value === "retrying" && (
        <Banner tone="caution">The pairing link could not be checked yet. Trying again…</Banner>
      )}
      {now && pairingLink.value === "refused" && (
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
      <News besideMap={besideMap} />
    </div>
  );
}
