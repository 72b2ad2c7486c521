export interface GridSize {
  columns: number;
  rows: number;
}

/** A part of a grid, from its first column and row. */
export interface Window extends GridSize {
  column: number;
  row: number;
  /** No marked cell is nearer than this many cells to what lies outside. With none, the outside counts as marked. */
  margin: number;
}

/** A longer run of open cells counts as this long, which errs towards less clearance. */
const LONGEST_RUN = 255;
/** About the side of a block, which is a power of two in cells. */
const BLOCK_M = 0.15;

export interface Runs {
  window: Window;
  /** How many open cells run upwards, and downwards, from each cell. Zero for a marked one. */
  above: Uint8Array;
  below: Uint8Array;
  blockShift: number;
  /** For each block, the king's moves to the nearest block with a marked cell. It has a border one block wide. */
  moves: Uint8Array;
}

/** Row by row, upwards for a `stride` above zero and otherwise downwards. */
function countRuns(marked: Uint8Array, runs: Uint8Array, stride: number, beyond: number): void {
  const [step, columns, count] = [Math.sign(stride), Math.abs(stride), marked.length];
  for (let done = 0, cell = step > 0 ? 0 : count - 1; done < count; done++, cell += step) {
    const before = done < columns ? beyond : (runs[cell - stride] as number);
    if (marked[cell] === 0) runs[cell] = before === LONGEST_RUN ? before : before + 1;
  }
}

function blocksAcross(cells: number, shift: number): number {
  return ((cells - 1) >> shift) + 3;
}

function countMoves(marked: Uint8Array, { columns, rows, margin }: Window, shift: number): Uint8Array {
  const [wide, tall] = [blocksAcross(columns, shift), blocksAcross(rows, shift)];
  const moves = new Uint8Array(wide * tall).fill(margin > 0 ? LONGEST_RUN : 0);
  // A block that hangs over the edge keeps the border's value.
  for (let row = 1; row <= rows >> shift; row++)
    moves.fill(LONGEST_RUN, row * wide + 1, row * wide + 1 + (columns >> shift));
  for (let row = 0, cell = 0; row < rows; row++) {
    const first = ((row >> shift) + 1) * wide + 1;
    for (let column = 0; column < columns; column++, cell++)
      if (marked[cell] !== 0) moves[first + (column >> shift)] = 0;
  }
  for (const step of [1, -1]) {
    for (let row = step > 0 ? 1 : tall - 2; row > 0 && row < tall - 1; row += step) {
      for (let done = 2, at = row * wide + (step > 0 ? 1 : wide - 2); done < wide; done++, at += step) {
        const back = at - step * wide;
        const behind = Math.min(moves[back - 1] as number, moves[back] as number, moves[back + 1] as number);
        moves[at] = Math.min(moves[at] as number, behind + 1, (moves[at - step] as number) + 1);
      }
    }
  }
  return moves;
}

/** `marked` has the window's cells alone. */
export function runsOf(marked: Uint8Array, window: Window, cellM: number): Runs {
  const [above, below] = [new Uint8Array(marked.length), new Uint8Array(marked.length)];
  const beyond = window.margin > 0 ? LONGEST_RUN : 0;
  countRuns(marked, below, window.columns, beyond);
  countRuns(marked, above, -window.columns, beyond);
  const blockShift = Math.max(0, Math.round(Math.log2(BLOCK_M / cellM)));
  return { window, above, below, blockShift, moves: countMoves(marked, window, blockShift) };
}

/** Exact distances from any point to the nearest edge of a marked cell. All in cells. */
export class GapField {
  private readonly above: Uint8Array;
  private readonly below: Uint8Array;
  private readonly moves: Uint8Array;
  private readonly blockShift: number;
  private readonly blocksWide: number;
  private readonly column: number;
  private readonly row: number;
  private readonly columns: number;
  private readonly rows: number;
  private readonly margin: number;

  constructor({ window, above, below, blockShift, moves }: Runs) {
    this.above = above;
    this.below = below;
    this.moves = moves;
    this.blockShift = blockShift;
    this.blocksWide = blocksAcross(window.columns, blockShift);
    this.column = window.column;
    this.row = window.row;
    this.columns = window.columns;
    this.rows = window.rows;
    this.margin = window.margin;
  }

  /** No more than the gap, in one look-up, however far that is. */
  leastGapAt(gridX: number, gridY: number): number {
    const { blockShift, columns, rows, margin } = this;
    const x = gridX - this.column;
    const y = gridY - this.row;
    if (!(x >= 0 && x < columns && y >= 0 && y < rows))
      return margin > 0 ? margin + Math.max(-x, x - columns, -y, y - rows) : 0;
    const moves = this.moves[((y >> blockShift) + 1) * this.blocksWide + (x >> blockShift) + 1] as number;
    return moves > 1 ? (moves - 1) << blockShift : 0;
  }

  /** At most `cap`. Outside the window, at most its margin. */
  gapAt(gridX: number, gridY: number, cap: number): number {
    const { above, below, columns, margin } = this;
    const x = gridX - this.column;
    const y = gridY - this.row;
    if (!(x >= 0 && x < columns && y >= 0 && y < this.rows)) return Math.min(cap, margin);
    const column = x | 0;
    const rowStart = (y | 0) * columns;
    const up = y - (y | 0);
    const most = margin > 0 ? cap : Math.min(cap, x, columns - x);
    let least = most * most;
    // Outwards from the point's own column, always on the nearer side.
    let left = column - 1;
    let right = column + 1;
    for (let at = column, across = 0; across * across < least; ) {
      if (at >= 0 && at < columns) {
        const top = (above[rowStart + at] as number) - up;
        const along = Math.min(top, (below[rowStart + at] as number) - 1 + up);
        const square = along > 0 ? across * across + along * along : across * across;
        if (square < least) least = square;
      }
      const isLeft = x - left - 1 < right - x;
      across = isLeft ? x - left - 1 : right - x;
      at = isLeft ? left-- : right++;
    }
    return Math.sqrt(least);
  }

  /** Fills `squares` with the squared gap at the centre of each cell of a row of the window, up to that of `cap`. */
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
    if (this.margin === 0) {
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
