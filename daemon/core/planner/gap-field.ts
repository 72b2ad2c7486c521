export interface GridSize {
  columns: number;
  rows: number;
}

/** A longer run of open cells counts as this long, which errs towards less clearance. */
const LONGEST_RUN = 255;

/** How many open cells run upwards, and downwards, from each cell. Zero for a marked one. */
export interface Runs {
  above: Uint8Array;
  below: Uint8Array;
  /** All that lies beyond the grid counts as marked. */
  walledIn: boolean;
}

/** Row by row, upwards for a `stride` above zero and otherwise downwards. */
function countRuns(marked: Uint8Array, runs: Uint8Array, stride: number, beyond: number): void {
  const [step, columns, count] = [Math.sign(stride), Math.abs(stride), marked.length];
  for (let done = 0, cell = step > 0 ? 0 : count - 1; done < count; done++, cell += step) {
    const before = done < columns ? beyond : (runs[cell - stride] as number);
    if (marked[cell] === 0) runs[cell] = before === LONGEST_RUN ? before : before + 1;
  }
}

export function runsOf(marked: Uint8Array, { columns }: GridSize, walledIn: boolean): Runs {
  const [above, below] = [new Uint8Array(marked.length), new Uint8Array(marked.length)];
  const beyond = walledIn ? 0 : LONGEST_RUN;
  countRuns(marked, below, columns, beyond);
  countRuns(marked, above, -columns, beyond);
  return { above, below, walledIn };
}

/** Exact distances from any point to the nearest edge of a marked cell. All in cells. */
export class GapField {
  private readonly above: Uint8Array;
  private readonly below: Uint8Array;
  private readonly walledIn: boolean;
  private readonly columns: number;
  private readonly rows: number;

  constructor({ above, below, walledIn }: Runs, { columns, rows }: GridSize) {
    this.above = above;
    this.below = below;
    this.walledIn = walledIn;
    this.columns = columns;
    this.rows = rows;
  }

  /** At most `cap`, and zero off the grid. */
  gapAt(x: number, y: number, cap: number): number {
    const { above, below, columns } = this;
    if (!(x >= 0 && x < columns && y >= 0 && y < this.rows)) return 0;
    const column = x | 0;
    const rowStart = (y | 0) * columns;
    const up = y - (y | 0);
    let least = this.walledIn ? Math.min(cap, x, columns - x) ** 2 : cap * cap;
    for (let side = -1; side <= 1; side += 2) {
      for (let at = side < 0 ? column : column + 1; at >= 0 && at < columns; at += side) {
        const across = side < 0 ? Math.max(0, x - at - 1) : at - x;
        if (across * across >= least) break;
        const top = (above[rowStart + at] as number) - up;
        const along = Math.max(0, Math.min(top, (below[rowStart + at] as number) - 1 + up));
        least = Math.min(least, across * across + along * along);
      }
    }
    return Math.sqrt(least);
  }

  /** Fills `squares` with the squared gap at the centre of each cell of a row, up to that of `cap`. */
  squaredGapsOfRow(row: number, cap: number, squares: Float64Array): void {
    const { above, below, columns } = this;
    const start = row * columns;
    const runAt = (column: number): number =>
      Math.min(above[start + column] as number, below[start + column] as number);
    const spread = (from: number, run: number, side: number): void => {
      const along = Math.max(0, run - 0.5);
      // A column whose own marked cell is as near hides this one from all the columns beyond it.
      for (let at = from + side; at >= 0 && at < columns && runAt(at) > run; at += side) {
        const square = (Math.abs(at - from) - 0.5) ** 2 + along * along;
        if (square >= cap * cap) return;
        if (square < (squares[at] as number)) squares[at] = square;
      }
    };
    squares.fill(cap * cap);
    if (this.walledIn) {
      spread(-1, 0, 1);
      spread(columns, 0, -1);
    }
    for (let column = 0; column < columns; column++) {
      const run = runAt(column);
      if (run - 0.5 >= cap) continue;
      squares[column] = Math.min(squares[column] as number, Math.max(0, run - 0.5) ** 2);
      spread(column, run, -1);
      spread(column, run, 1);
    }
  }
}
