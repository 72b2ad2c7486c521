import {
  applied,
  inverse,
  type Matrix,
  product,
  sum,
  transposed,
  type Vector,
  vectorSum,
  ZERO,
} from "./matrix.ts";

interface Row {
  index: number;
  own: Matrix;
  others: Map<Row, Matrix>;
  right: Vector;
  answer: Vector;
}

/** Symmetric, positive definite equations in blocks of three by three, nearly all of which are zero. */
export class SparseSystem<Key> {
  private readonly rows = new Map<Key, Row>();

  add(key: Key, block: Matrix, right: Vector): void {
    const row = this.rowOf(key);
    row.own = sum(row.own, block);
    row.right = vectorSum(row.right, right);
  }

  /** Adds to the block in the row of `one` and the column of `other`, and to its mirror image. */
  couple(one: Key, other: Key, block: Matrix): void {
    addBlock(this.rowOf(one), this.rowOf(other), block, 1);
  }

  /** Uses the equations up. The rows with the fewest neighbours go first, which keeps the rest sparse. */
  solve(): Map<Key, Vector> {
    const eliminated: Row[] = [];
    const left = new Set(this.rows.values());
    for (let most = 2; left.size > 0; most += 1 + (most >> 3)) {
      for (const row of left) {
        if (row.others.size > most) continue;
        eliminate(row);
        eliminated.push(row);
        left.delete(row);
      }
    }
    for (const row of eliminated.reverse()) {
      let { right } = row;
      for (const [other, block] of row.others) right = vectorSum(right, applied(block, other.answer), -1);
      row.answer = applied(inverse(row.own), right);
    }
    return new Map([...this.rows].map(([key, { answer }]) => [key, answer]));
  }

  private rowOf(key: Key): Row {
    let row = this.rows.get(key);
    if (!row) {
      row = { index: this.rows.size, own: ZERO, others: new Map(), right: [0, 0, 0], answer: [0, 0, 0] };
      this.rows.set(key, row);
    }
    return row;
  }
}

function addBlock(one: Row, other: Row, block: Matrix, times: number): void {
  const total = sum(one.others.get(other) ?? ZERO, block, times);
  one.others.set(other, total);
  other.others.set(one, transposed(total));
}

function eliminate(row: Row): void {
  const pivot = inverse(row.own);
  for (const [one, block] of row.others) {
    const gain = product(transposed(block), pivot);
    one.others.delete(row);
    one.own = sum(one.own, product(gain, block), -1);
    one.right = vectorSum(one.right, applied(gain, row.right), -1);
    for (const [other, next] of row.others) {
      if (other.index > one.index) addBlock(one, other, product(gain, next), -1);
    }
  }
}
