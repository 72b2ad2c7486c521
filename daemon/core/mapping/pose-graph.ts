import type { Point, Pose } from "../geometry/geometry.ts";
import { wrapRad } from "../geometry/plane.ts";
import { composed, type Keyframe, offsetOf } from "./keyframe.ts";
import {
  applied,
  diagonal,
  inverse,
  lever,
  type Matrix,
  mapped,
  product,
  rotated,
  sum,
  transposed,
  type Vector,
  widestVariance,
  ZERO,
} from "./matrix.ts";
import { SparseSystem } from "./sparse-system.ts";

/** A measurement of one keyframe's pose from an older one's. */
export interface Edge {
  /**
   * A step follows the robot's path. A loop joins two visits to one place, and may be false.
   * A closure is a loop between parts that had drifted apart, so no other edge can stand in for it.
   */
  kind: "step" | "loop" | "closure";
  from: Keyframe;
  to: Keyframe;
  offset: Pose;
  /** In the frame of `to`. */
  information: Matrix;
  varianceM2: number;
  varianceRad2: number;
}

/** The squared error, in standard deviations, at which an edge begins to give way. */
const YIELD = 9;
/** How fast it then does. One scan's word for a loop is the first to go, but a step may be wrong too. */
const FRAILTY = { step: 1, closure: 1, loop: 2 };
const MOST_STEPS = 10;
const SETTLED_M = 0.005;
/** Keeps the equations solvable where nothing else holds a keyframe. */
const DAMPING = diagonal(1e-6, 1e-6);

export function edgeOf(
  kind: Edge["kind"],
  from: Keyframe,
  to: Keyframe,
  offset: Pose,
  covariance: Matrix,
): Edge {
  const [varianceM2, varianceRad2] = [widestVariance(covariance), covariance[8]];
  return { kind, from, to, offset, information: inverse(covariance), varianceM2, varianceRad2 };
}

/** The error and its information, along the map's axes. */
function errorOf({ from, to, offset, information }: Edge): { error: Vector; weight: Matrix; strain: number } {
  const expected = composed(from.pose, offset);
  const { x, y, heading } = to.pose;
  const error: Vector = [x - expected.x, y - expected.y, wrapRad(heading - expected.heading)];
  const weight = rotated(information, expected.heading);
  const pull = applied(weight, error);
  return { error, weight, strain: pull[0] * error[0] + pull[1] * error[1] + pull[2] * error[2] };
}

/** The squared error, in standard deviations. */
export function strainOf(edge: Edge): number {
  return errorOf(edge).strain;
}

/** Keyframes, oldest first, and what was measured between them. The first never moves. */
export class PoseGraph {
  private readonly edgesByKeyframe = new Map<Keyframe, Edge[]>();
  readonly edges = new Set<Edge>();

  get keyframes(): Keyframe[] {
    return [...this.edgesByKeyframe.keys()];
  }

  near({ x, y }: Point, radiusM: number): Keyframe[] {
    return this.keyframes.filter(({ pose }) => (pose.x - x) ** 2 + (pose.y - y) ** 2 < radiusM * radiusM);
  }

  has(keyframe: Keyframe): boolean {
    return this.edgesByKeyframe.has(keyframe);
  }

  edgesAt(keyframe: Keyframe): readonly Edge[] {
    return this.edgesByKeyframe.get(keyframe) ?? [];
  }

  add(keyframe: Keyframe): void {
    this.edgesByKeyframe.set(keyframe, []);
  }

  join(edge: Edge): void {
    this.edges.add(edge);
    for (const end of [edge.from, edge.to]) this.edgesByKeyframe.get(end)?.push(edge);
  }

  cut(edge: Edge): void {
    this.edges.delete(edge);
    for (const end of [edge.from, edge.to]) {
      this.edgesByKeyframe.set(
        end,
        this.edgesAt(end).filter((other) => other !== edge),
      );
    }
  }

  /** Replaces a keyframe by a placement on `host`, which takes over the edges that lead on from it. */
  fold(keyframe: Keyframe, host: Keyframe): void {
    const edges = this.edgesAt(keyframe);
    const known = edges.reduce(
      (total, edge) => (edge.to === keyframe ? sum(total, edge.information) : total),
      ZERO,
    );
    for (const edge of edges) {
      this.cut(edge);
      if (edge.to === keyframe) continue;
      const { to, offset } = edge;
      const inherited = rotated(mapped(inverse(known), lever({ x: 0, y: 0 }, offset)), -offset.heading);
      const fromHost = composed(offsetOf(host.pose, keyframe.pose), offset);
      this.join(edgeOf(edge.kind, host, to, fromHost, sum(inherited, inverse(edge.information))));
    }
    this.edgesByKeyframe.delete(keyframe);
    keyframe.anchor.at = { anchor: host.anchor, offset: offsetOf(host.pose, keyframe.pose) };
  }

  /** Gauss-Newton. `trusted` edges first pull with their full weight, as a new loop must if it is to close. */
  optimise(trusted: readonly Edge[] = []): void {
    for (const exempt of trusted.length > 0 ? [trusted, []] : [[]]) {
      let steps = 1;
      while (this.improve(exempt) > SETTLED_M && steps < MOST_STEPS) steps += 1;
    }
  }

  /** Gives the furthest that a keyframe moved. */
  private improve(trusted: readonly Edge[]): number {
    const system = new SparseSystem<Keyframe>();
    const [fixed] = this.edgesByKeyframe.keys();
    for (const edge of this.edges) {
      const { from, to, kind } = edge;
      const { error, weight, strain } = errorOf(edge);
      const trust = trusted.includes(edge) ? 1 : (1 + strain / YIELD) ** -FRAILTY[kind];
      const held = sum(ZERO, weight, trust);
      const against = sum(ZERO, held, -1);
      system.add(to, sum(held, DAMPING), applied(against, error));
      if (from === fixed) continue;
      const arm = transposed(lever(from.pose, to.pose));
      system.add(from, mapped(held, arm), applied(product(arm, held), error));
      system.couple(from, to, product(arm, against));
    }
    let furthestM = 0;
    for (const [keyframe, [byX, byY, byRad]] of system.solve()) {
      const { x, y, heading } = keyframe.pose;
      keyframe.anchor.at = { x: x + byX, y: y + byY, heading: wrapRad(heading + byRad) };
      furthestM = Math.max(furthestM, Math.abs(byX), Math.abs(byY));
    }
    return furthestM;
  }
}
