import type { GridSize } from "./gap-field.ts";

/** The parts of a floor between which the robot cannot drive. */
export interface Regions {
  /** Each row is kept as its spans of open cells, which run from its entry here to the next row's. */
  firstSpans: Int32Array;
  /** Each span's first cell, and its region. */
  firstCells: Int32Array;
  labels: Int32Array;
  /** In cells, by label. */
  sizes: number[];
  largestSize: number;
}

/** Open cells in one row, from `first` up to `end`. */
interface Span {
  first: number;
  end: number;
  /** Another span of its region, on the way to the one that holds the label. */
  parent: Span | undefined;
  label: number;
}

function rootOf(span: Span): Span {
  let root = span;
  while (root.parent) root = root.parent;
  if (root !== span) span.parent = root;
  return root;
}

function spansOf(levels: Uint8Array, rowStart: number, rowEnd: number): Span[] {
  const spans: Span[] = [];
  const row = levels.subarray(0, rowEnd);
  for (let first = rowStart; first < rowEnd; first++) {
    if (row[first] === 0) continue;
    const blocked = row.indexOf(0, first);
    const end = blocked < 0 ? rowEnd : blocked;
    spans.push({ first, end, parent: undefined, label: 0 });
    first = end;
  }
  return spans;
}

function joinRows(lower: Span[], upper: Span[], columns: number): void {
  for (let low = 0, high = 0; low < lower.length && high < upper.length; ) {
    const [under, over] = [lower[low] as Span, upper[high] as Span];
    const isTouching = under.first + columns < over.end && over.first < under.end + columns;
    if (isTouching && rootOf(under) !== rootOf(over)) rootOf(over).parent = rootOf(under);
    if (under.end + columns < over.end) low++;
    else high++;
  }
}

/** Cells join by their sides, since no route cuts a corner. */
export function regionsOf(levels: Uint8Array, { columns, rows }: GridSize): Regions {
  const spans = Array.from({ length: rows }, (_, row) => spansOf(levels, row * columns, (row + 1) * columns));
  for (let row = 1; row < rows; row++) joinRows(spans[row - 1] as Span[], spans[row] as Span[], columns);
  const firstSpans = new Int32Array(rows + 1);
  for (const [row, own] of spans.entries()) firstSpans[row + 1] = (firstSpans[row] as number) + own.length;
  const count = firstSpans[rows] as number;
  const [firstCells, labels, sizes] = [new Int32Array(count), new Int32Array(count), [0]];
  let index = 0;
  for (const own of spans) {
    for (const span of own) {
      const root = rootOf(span);
      root.label ||= sizes.push(0) - 1;
      firstCells[index] = span.first;
      labels[index++] = root.label;
      (sizes[root.label] as number) += span.end - span.first;
    }
  }
  const largestSize = sizes.reduce((most, size) => Math.max(most, size));
  return { firstSpans, firstCells, labels, sizes, largestSize };
}

/** For a cell that the robot fits on. */
export function labelOf({ firstSpans, firstCells, labels }: Regions, cell: number, row: number): number {
  let low = firstSpans[row] as number;
  for (let high = (firstSpans[row + 1] as number) - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if ((firstCells[middle] as number) <= cell) low = middle;
    else high = middle - 1;
  }
  return labels[low] as number;
}
