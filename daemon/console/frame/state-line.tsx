import type { VNode } from "preact";
import type { Status } from "../../core/messages/status.ts";
import { isSimulated, link, status } from "../link/live.ts";
import { Icon } from "../parts/icon.tsx";

type Named = [name: string, tone?: "good" | "caution" | "bad"];

const LINK_NAMES = {
  connecting: "Connecting…",
  live: "Connecting…",
  unpaired: "Not paired",
  lost: "No connection",
};

function stateOf({ state, stop, trip, ready, paused, recovering, mapping }: Status): Named {
  if (recovering) return ["Recovering", "caution"];
  if (state === "disarmed") return stop ? ["Stopped", "bad"] : ["Not armed", "caution"];
  if (paused) return ["Paused", "caution"];
  if (mapping) return ["Making a map", "good"];
  if (trip?.waiting) return ["Waiting at a stop", "caution"];
  if (trip?.holding) return ["Its way is blocked", "caution"];
  if (trip || state === "moving") return ["On its way", "good"];
  return ready ? ["Ready", "good"] : ["Starting…"];
}

function Battery({
  battery: { share, volts, state },
  isDocked,
}: {
  battery: NonNullable<Status["battery"]>;
  isDocked: boolean;
}): VNode {
  const level = share === null ? volts?.toFixed(1).concat(" V") : `${Math.round(100 * share)}%`;
  const remark = {
    ok: undefined,
    low: "low",
    "plugged-in": isDocked ? "charging" : "plugged in",
    unknown: level ? undefined : "unknown",
  }[state];
  return (
    <span class={state === "low" ? "badge danger" : "badge"}>
      <Icon name="battery" />
      <span class="unseen">Battery</span>
      {[level, remark].filter(Boolean).join(", ")}
    </span>
  );
}

export function StateLine(): VNode {
  const [name, tone]: Named = status.value ? stateOf(status.value) : [LINK_NAMES[link.value.state]];
  return (
    <div class="state">
      <p class="state-name" role="status" data-tone={tone}>
        {name}
      </p>
      {isSimulated.value && <span class="badge simulated">Simulated robot</span>}
      {status.value?.battery && (
        <Battery battery={status.value.battery} isDocked={status.value.dock?.docked ?? false} />
      )}
    </div>
  );
}
