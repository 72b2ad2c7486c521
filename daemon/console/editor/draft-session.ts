// The map as it is being edited. It changes nothing until it is saved, and moves onto what others save meanwhile.
import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { MapEdit } from "../../core/world/edit-schema.ts";
import { applyEdit, takenPlaceIds } from "../../core/world/edits.ts";
import type { OccupancyGrid } from "../../core/world/grid.ts";
import type { SemanticMap } from "../../core/world/map-schema.ts";
import type { Offer } from "../../site/maps/offers.ts";
import type { Upload } from "../../site/maps/upload.ts";
import type { Item } from "./items.ts";
import { type Edited, fieldsOf, isSame, keyOf, versionsIn, withRenaming } from "./lineage.ts";
import { merge } from "./merge.ts";
import { isErasedFrom, isSamePlan, mergeErasures } from "./merge-plans.ts";

const MOST_STEPS = 200;
/** Each step of the eraser keeps a floor plan of its own. */
const MOST_KEPT_CELLS = 200_000_000;
const MOST_TRIES = 3;

export interface DraftPlan {
  grid: OccupancyGrid;
  /** The files, while they are unaltered, with the doubts that they raise and the corrections that are left. */
  upload?: Upload;
  warnings?: string[];
  offers?: Offer[];
  /** Why the two files may not belong together. */
  mismatch?: string | undefined;
}

export interface Draft extends Edited {
  /** Absent keeps the saved floor plan, and null removes it. */
  floorPlan?: DraftPlan | null | undefined;
  /** Someone else has changed the floor plan too, and the person has not yet chosen between the two. */
  isPlanContested?: boolean;
}

export interface SavedMap {
  id: string;
  document: SemanticMap;
  grid: OccupancyGrid | undefined;
}

export interface MapStore {
  /** A conflict saves nothing. Its usual cause is that the draft was made on an older map. */
  save(draft: Draft, baseMapId: string): Promise<SavedMap | { conflict: string }>;
  load(staleId: string): Promise<SavedMap>;
}

function isSameDocument(one: SemanticMap, other: SemanticMap): boolean {
  const contentOf = (map: SemanticMap): unknown =>
    Object.fromEntries(versionsIn(map).map((item) => [keyOf(item), [fieldsOf(item), item.roomId]]));
  return isSame(contentOf(one), contentOf(other));
}

type Plan = SavedMap["grid"];

/** The plan that this draft's own save left, if one with no answer went through. Otherwise `base`. */
function planBegun(base: Plan, sent: Draft[], saved: Plan): Plan {
  const own = sent.findLast(
    ({ floorPlan }) => floorPlan !== undefined && isErasedFrom(saved, floorPlan?.grid),
  );
  return own && !isSamePlan(base, saved) ? own.floorPlan?.grid : base;
}

function movedPlan(step: Draft, base: Plan, began: Plan, saved: Plan): Partial<Draft> {
  // A step that left the plan alone has to undo what this draft has saved since.
  const untouched = began === base ? undefined : base ? { grid: base } : null;
  const { floorPlan = untouched, isPlanContested = false } = step;
  if (floorPlan === undefined || isSamePlan(floorPlan?.grid, saved)) return {};
  if (isSamePlan(began, saved)) return { floorPlan, isPlanContested };
  const grid = isPlanContested ? undefined : mergeErasures(began, floorPlan?.grid, saved);
  if (!grid) return { floorPlan, isPlanContested: true };
  return isSamePlan(grid, saved) ? {} : { floorPlan: { grid } };
}

export class DraftSession {
  private readonly base = signal<SavedMap>({ id: "", document: { rooms: [], objects: [] }, grid: undefined });
  /** `at` steps have been taken, and the rest can be redone. */
  private readonly history = signal<{ steps: Draft[]; at: number }>({ steps: [], at: 0 });
  /** The saves that have had no answer, of which one may have gone through. */
  private sent: Draft[] = [];

  readonly draft: ReadonlySignal<Draft> = computed(
    () => this.history.value.steps[this.history.value.at - 1] ?? { document: this.base.value.document },
  );
  readonly grid: ReadonlySignal<OccupancyGrid | undefined> = computed(() =>
    this.draft.value.floorPlan === undefined ? this.base.value.grid : this.draft.value.floorPlan?.grid,
  );
  readonly isChanged: ReadonlySignal<boolean> = computed(() => this.history.value.at > 0);
  readonly canRedo: ReadonlySignal<boolean> = computed(
    () => this.history.value.at < this.history.value.steps.length,
  );
  readonly wasSaved: Signal<boolean> = signal(false);
  /** Where someone else's save has crossed these edits. They stay until the person dismisses them. */
  readonly clashes: Signal<string[]> = signal([]);
  /** It follows its item when a merge gives that another id. */
  readonly selection: Signal<Pick<Item, "among" | "id"> | undefined> = signal();

  constructor(private readonly store: MapStore) {}

  /** With `amend`, it takes the place of the last step, so that a whole drag is undone at once. */
  change(changes: Partial<Draft>, amend = false): void {
    const { steps, at } = this.history.value;
    const next = [...steps.slice(0, amend && at > 0 ? at - 1 : at), { ...this.draft.value, ...changes }];
    const cells = (): number =>
      [...new Set(next.map((step) => step.floorPlan?.grid))].reduce(
        (sum, grid) => sum + (grid?.cells.length ?? 0),
        0,
      );
    while (next.length > MOST_STEPS || cells() > MOST_KEPT_CELLS) next.shift();
    this.history.value = { steps: next, at: next.length };
    this.wasSaved.value = false;
  }

  /** Gives the id that the edited thing now has. */
  edit(mapEdit: MapEdit): string | undefined {
    const { document, renamed = [] } = this.draft.value;
    // Only an id that may have been saved is used up.
    const used = [this.base.value, ...this.sent].flatMap((map) => takenPlaceIds(map.document));
    const { map, id } = applyEdit({ ...document, retired_ids: used.map((place) => place.id) }, mapEdit);
    const { retired_ids: _daemons, ...edited } = map;
    const isRenamed = mapEdit.op === "rename" && id !== undefined && id !== mapEdit.id;
    this.change({
      document: edited,
      renamed: isRenamed
        ? withRenaming(renamed, { among: mapEdit.among, from: mapEdit.id, to: id })
        : renamed,
    });
    return id;
  }

  stepBy(count: 1 | -1): void {
    const { steps, at } = this.history.value;
    if (at + count >= 0 && at + count <= steps.length) this.history.value = { steps, at: at + count };
  }

  /** The steps are kept, so that "redo" brings them back. */
  discard(): void {
    this.history.value = { ...this.history.value, at: 0 };
  }

  /** Moves every step onto a map that has been saved since, so that nobody's work is lost. */
  moveOnto(saved: SavedMap): void {
    const [base, { steps, at }, sent] = [this.base.peek(), this.history.peek(), this.sent];
    if (saved.id === base.id) return;
    const began = planBegun(base.grid, sent, saved.grid);
    const merges = steps.map((step) => merge(base.document, step, saved.document, sent));
    const moved = merges.map(({ document, renamed }, index): Draft => {
      return { document, renamed, ...movedPlan(steps[index] as Draft, base.grid, began, saved.grid) };
    });
    const [now, selection] = [moved[at - 1], this.selection.peek()];
    const { clashes, newIds } = merges[at - 1] ?? merge(base.document, base, saved.document);
    const isAllSaved =
      now !== undefined && now.floorPlan === undefined && isSameDocument(now.document, saved.document);
    if (now && now.floorPlan === undefined && !isAllSaved && base.grid && !isErasedFrom(saved.grid, began))
      clashes.push("Someone else changed the floor plan. Check that what you drew lines up with it.");
    const id = selection && newIds.get(keyOf(selection));
    // A step that can be redone may clash too, and nobody would be told.
    const clashing = merges.findIndex((merged, index) => index >= at && merged.clashes.length > 0);
    this.sent = [];
    batch(() => {
      this.base.value = saved;
      this.history.value = isAllSaved
        ? { steps: [], at: 0 }
        : { steps: clashing < 0 ? moved : moved.slice(0, clashing), at };
      this.clashes.value = [...new Set([...this.clashes.peek(), ...clashes])];
      this.selection.value = selection && id !== undefined ? { among: selection.among, id } : undefined;
      if (isAllSaved) this.wasSaved.value = true;
    });
  }

  /** If someone else has saved first, it merges and tries again. It saves nothing while the plan is contested. */
  async save(): Promise<void> {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const [draft, { id }] = [this.draft.value, this.base.value];
      if (draft.isPlanContested || !this.isChanged.value) return;
      const unanswered = this.sent;
      this.sent = [...unanswered, draft];
      const answer = await this.store.save(draft, id);
      if (!("conflict" in answer)) return this.begin(answer);
      if (this.base.value.id === id) this.sent = unanswered;
      this.moveOnto(await this.store.load(id));
      if (this.base.value.id === id) throw new Error(answer.conflict);
    }
    throw new Error("Someone else keeps changing the map. Try again in a moment.");
  }

  private begin(saved: SavedMap): void {
    this.sent = [];
    batch(() => {
      [this.base.value, this.history.value] = [saved, { steps: [], at: 0 }];
      this.wasSaved.value = true;
    });
  }
}
