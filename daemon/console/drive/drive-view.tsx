import type { VNode } from "preact";
import type { Offer } from "../../core/messages/replies.ts";
import type { Status } from "../../core/messages/status.ts";
import { status } from "../link/live.ts";
import { places, siteMap } from "../link/site-map.ts";
import { Card, Sheet } from "../parts/fields.tsx";
import { MappingLink } from "../parts/mapping-link.tsx";
import { AskBox, Exchange, Welcome } from "./ask-box.tsx";
import { exchange, pickedId, reviewedId } from "./conversation.ts";
import { DisarmedCard } from "./disarmed.tsx";
import { LivePlan } from "./live-plan.tsx";
import { PlaceCard } from "./place-card.tsx";
import { OtherProposals, ProposalCard, stopsText } from "./proposal.tsx";
import { QuestionCard } from "./question.tsx";
import { RoundButtons, SchedulesCard } from "./schedules.tsx";
import { CutShortCard, DockButton, NoticesCard, PausedCard, QueueCard, TripCard } from "./trips.tsx";

/** Another person's proposal opens only when asked for, so that none slides in under a finger. */
function reviewedIn({ proposals, proposal }: Status): Offer | undefined {
  return proposals.find(({ id }) => id === reviewedId.value) ?? proposal ?? undefined;
}

function MappingCard({ now: { mapping, you } }: { now: Status }): VNode {
  return (
    <Card title={mapping ? "A map is being made" : "There is no floor plan yet"}>
      <p>
        {mapping
          ? "The robot takes no trips until an operator saves or discards it."
          : "The robot can make one with its lidar."}
      </p>
      {you.role === "operator" && <MappingLink>{mapping ? "Show the map so far" : "Make a map"}</MappingLink>}
    </Card>
  );
}

function Cards({ now, offer }: { now: Status; offer: Offer | undefined }): VNode {
  const { state, asking, trip, queue, notices, cutShort, proposals, unavailable } = now;
  const picked = places.value.get(pickedId.value ?? "");
  const isArmed = state !== "disarmed";
  const isFree = state === "idle" && !now.paused && !trip && !asking && !offer && !now.mapping;
  const lacksMap = now.lidar?.state === "watching" && now.you.role === "operator" && places.value.size === 0;
  return (
    <>
      <Exchange />
      {(now.mapping || lacksMap) && <MappingCard now={now} />}
      {picked && <PlaceCard key={picked.id} place={picked} isClosed={unavailable.includes(picked.id)} />}
      {asking && <QuestionCard key={asking.id} asking={asking} />}
      {offer && <ProposalCard key={offer.id} offer={offer} />}
      {!isArmed && <DisarmedCard now={now} />}
      {now.pausedBy && (isArmed || now.recovering) && <PausedCard by={now.pausedBy} />}
      {trip && <TripCard key={trip.id} trip={trip} mayPause={!now.paused} />}
      <OtherProposals offers={proposals.filter(({ id }) => id !== offer?.id)} />
      {queue.length > 0 && <QueueCard queue={queue} isArmed={isArmed} />}
      {cutShort && !offer && <CutShortCard key={cutShort.id} trip={cutShort} isArmed={isArmed} />}
      {isFree && !picked && <Welcome />}
      {isFree && now.dock?.docked === false && now.you.role !== "agent" && <DockButton />}
      {isFree && now.rounds.length > 0 && <RoundButtons rounds={now.rounds} />}
      {now.schedules.length > 0 && <SchedulesCard schedules={now.schedules} clock={now.clock} />}
      {notices.length > 0 && <NoticesCard notices={notices} />}
    </>
  );
}

function announcement({ asking }: Status, offer: Offer | undefined): string {
  if (asking) return asking.text;
  return offer ? `Proposed: ${stopsText(offer.stops)}.` : "";
}

export function DriveView(): VNode {
  const [now, map] = [status.value, siteMap.value];
  const offer = now && reviewedIn(now);
  const news = [
    now?.asking?.id,
    offer?.id,
    now?.state === "disarmed",
    now?.paused,
    now?.trip?.waiting?.stop.id,
  ];
  return (
    <div class={offer || now?.asking ? "split deciding" : "split"}>
      {map ? <LivePlan map={map} now={now} offer={offer} /> : <div class="plan" />}
      <div class="side">
        <Sheet label="Trips" topKey={[...news, pickedId.value, exchange.value?.answer].join("\n")}>
          {now ? (
            <Cards now={now} offer={offer} />
          ) : (
            <p class="card quiet">The robot and its trips are shown only while the connection is live.</p>
          )}
        </Sheet>
        <p class="unseen" aria-live="polite">
          {now && announcement(now, offer)}
        </p>
        <AskBox />
      </div>
    </div>
  );
}
