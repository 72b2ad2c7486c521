// The people of the unminded month. Each sees only what their phone would show, and none is an operator.
import { scripted } from "../scripted-evidence.ts";
import { DAY_S, HOUR_S } from "./building.ts";

const NOBODY_ANSWERS = 0.03;
const ENDINGS = ["arrived", "gave-up", "not-driven", "stopped", "cancelled"];

/** What is said, in turn, and the stops that its speaker means. */
function drawRequest(dice, places, own) {
  const a = dice.pick(places.filter((place) => place !== own));
  const b = dice.pick(places.filter((place) => place !== a));
  return dice.pick([
    [[`go: go to [1 ${a.name}]`, a]],
    [[`go: go to [1 ${a.name}], then [2 ${b.name}]`, a, b]],
    [[`go: go to [1 ${a.name}] and wait {wait=20 seconds}`, a]],
    [[`announce: tell [1 ${a.name}] that {say=lunch is here}`, a]],
    [[`carry: take the {load=post} from [1 ${a.name}] to [2 ${b.name}]`, a, b]],
    [[`carry+urgent: bring [2 {here=me}] the {load=keys} from [1 ${a.name}], it's urgent`, a, own]],
    [
      ["go: come [1 {here=here}]", own],
      [`carry: take {load=this} to [1 ${a.name}]`, a],
    ],
  ]);
}

export class Staff {
  readonly callers;
  /** The parts of errands that have been asked for and have not ended, by their instructions' ids. */
  readonly open = new Map();
  private planned = [];
  private answers: { key: string; atS: number } | undefined;

  constructor(
    private readonly building,
    private readonly onEnd,
  ) {
    this.callers = building.places
      .slice(-5)
      .map(({ id }, at) => ({ name: `user ${at + 1}`, role: "user", place: id }));
  }

  get nextAtS(): number {
    return this.planned[0]?.atS ?? Infinity;
  }

  beginDay(day: number, count: number): void {
    const { dice, places, readings } = this.building;
    // Or the scripted readings would pass for a leak in the daemon.
    if (this.planned.length === 0) readings.clear();
    for (let index = 0; index < count; index += 1) {
      const caller = dice.pick(this.callers);
      const own = places.find(({ id }) => id === caller.place);
      const parts = drawRequest(dice, places, own).map(([line, ...stops]) => {
        const { text, evidence } = scripted(line);
        readings.set(text, evidence);
        return { text, stops };
      });
      this.planned.push({ caller, parts, atS: day * DAY_S + dice.between(8, 18) * HOUR_S });
    }
    this.planned.sort((a, b) => a.atS - b.atS);
  }

  /** Their phones listen, and the supervisor knows their places. */
  join(): void {
    const { supervisor } = this.building.daemon;
    supervisor.usePeople(() => this.callers);
    for (const caller of this.callers)
      for (const notice of supervisor.status(caller).notices) this.hear(notice);
    supervisor.subscribe((event) => event.type === "notice" && this.hear(event.notice));
  }

  /** Opening the console confirms the time. */
  openPhone(caller): void {
    const { daemon, nowS } = this.building;
    daemon.supervisor.trustedClock.confirm(Date.UTC(2026, 0, 1) + 1000 * nowS, caller);
  }

  async act(): Promise<void> {
    const { daemon, nowS, dice } = this.building;
    const { supervisor, motion } = daemon;
    // Someone who sees that it is recovering waits for that, and one who has called it waits until it comes.
    const isReady = ({ caller }) =>
      ![...this.open.values()].some((part) => part.caller === caller && part.rest.length > 0);
    const due =
      motion.status().state !== "disarmed" && this.planned.find((one) => one.atS <= nowS && isReady(one));
    if (due) {
      this.planned.splice(this.planned.indexOf(due), 1);
      await this.ask(due.caller, due.parts);
    }
    if (
      motion.status().state !== "idle" ||
      !supervisor.errands().some(({ stage }) => stage.waitingSinceS !== undefined)
    )
      return;
    const { trip } = supervisor.status();
    if (!trip?.waiting || trip.waiting.purpose === "time") return;
    const [key, part] = [`${trip.id} ${trip.stops.length}`, this.open.get(trip.id)];
    if (this.answers?.key !== key) {
      const isAway = trip.waiting.purpose !== "call" && dice.chance(NOBODY_ANSWERS);
      this.answers = { key, atS: isAway ? Infinity : nowS + dice.between(5, 30) };
      if (isAway && part) part.wasUnanswered = true;
    }
    if (nowS < this.answers.atS) return;
    this.answers.atS = Infinity;
    const there = this.callers.find(({ name }) => name === (trip.waiting.recipients[0] ?? trip.requester));
    if (part?.rest.length > 0) await this.ask(part.caller, part.rest.splice(0), part);
    else await supervisor.done(trip.id, part?.caller ?? there);
  }

  private async ask(caller, [{ text, stops }, ...rest], call?): Promise<void> {
    const { supervisor } = this.building.daemon;
    this.openPhone(caller);
    if (call) call.isContinued = true;
    const part = { caller, text, stops, rest, reached: 0, call };
    const offer = await supervisor.ask({ text }, caller);
    const isMeant = offer.proposal?.stops.map(({ id }) => id).join() === stops.map(({ id }) => id).join();
    this.open.set(offer.id, part);
    let reply = offer;
    for (
      let tries = 0;
      isMeant && reply.proposal && !["started", "queued"].includes(reply.outcome) && tries < 3;
      tries += 1
    )
      reply = await supervisor.approve(reply.proposal.id, caller);
    if (!["started", "queued"].includes(reply.outcome)) this.end(offer.id, reply.outcome, reply.answer);
  }

  private hear({ id, to, kind, text }): void {
    const part = this.open.get(id);
    if (part?.caller.name === to && ENDINGS.includes(kind)) this.end(id, kind, text);
  }

  private end(id: string, ending: string, told: string): void {
    const part = this.open.get(id);
    this.open.delete(id);
    if (part && !part.isContinued) this.onEnd({ ...part, ending, told });
  }
}
