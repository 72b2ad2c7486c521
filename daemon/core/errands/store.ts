import { advance, errandOf } from "./advance.ts";
import { type Errand, type ErrandIn, isIn, type Stage } from "./errand.ts";
import type { TimedEvent } from "./events.ts";

/** Every errand that has not ended. They stand in the order in which they began, joined the queue or were cut short. */
export class ErrandStore {
  private readonly open = new Map<string, Errand>();

  /** Gives the errand as the event leaves it, unless it had ended before. */
  apply(id: string, event: TimedEvent): Errand | undefined {
    const before = this.open.get(id);
    const after = before
      ? advance(before, event)
      : event.type === "instruction" && errandOf(id, event, event.monotonicS);
    if (!after) return undefined;
    const goesLast = after !== before && (event.type === "queued" || event.type === "trip-ended");
    if (goesLast || after.stage.is === "ended") this.open.delete(id);
    if (after.stage.is !== "ended") this.open.set(id, after);
    return after;
  }

  get(id: string): Errand | undefined {
    return this.open.get(id);
  }

  all(): Errand[] {
    return [...this.open.values()];
  }

  ids(): string[] {
    return [...this.open.keys()];
  }

  in<Is extends Stage["is"]>(...stages: Is[]): ErrandIn<Is>[] {
    return this.all().filter((errand) => isIn(errand, ...stages));
  }

  of<Is extends Stage["is"]>(requester: string, ...stages: Is[]): ErrandIn<Is>[] {
    return this.in(...stages).filter((errand) => errand.requester === requester);
  }
}
