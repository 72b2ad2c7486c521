// All that the oracle may know of a trial. It imports nothing, so it inherits no mistake.

export interface Spot {
  x: number;
  y: number;
}

/** The simulator's true pose. There is one for every tick. */
export interface Sample extends Spot {
  atS: number;
  heading: number;
}

/** A speed command, as the board received it. */
export interface BoardCommand {
  atS: number;
  leftMps: number;
  rightMps: number;
}

/** A rectangle with its sides along the map's axes. */
export interface Box {
  west: number;
  south: number;
  east: number;
  north: number;
}

export interface Period {
  fromS: number;
  untilS: number;
}

export interface Disc extends Spot, Period {
  radiusM: number;
}

/** The middle line of a wall. */
export interface Wall {
  points: Spot[];
  thicknessM: number;
}

/** A person allows one trip. It is the scenario's word, whatever the model made of the sentence. */
export interface Leave {
  type: "leave";
  stops: (Spot & { id: string })[];
  /** Set where nothing stands in the trip's way, so that it must arrive. */
  promise?: "trip" | "recovery";
}

/** Ends the leave that is in force. */
export interface Fault {
  type: "fault";
  budgetS: number;
  /**
   * For a fault that nothing shows while the robot stands. A `pose` source's budget runs only while it moves.
   * A `wheel` that was at rest, or comes to it in time, has a budget of travel from there.
   */
  showsInMotion?: "pose" | "wheel" | undefined;
  /** The journal entries that must follow. */
  reports: readonly ("stop" | "stop-unconfirmed")[];
  /** No zero can reach the board, so only its own time-out stops the wheels. */
  boardCutOff: boolean;
}

export type Happening =
  | Leave
  | Fault
  | { type: "proposal"; valid: boolean }
  /** The daemon asked whether it had understood, and the person said yes. */
  | { type: "confirmation" }
  | { type: "permit"; stopIds: string[]; route: Spot[]; journalled: boolean }
  /** What the journal says. The oracle checks these claims, and takes none as proof. */
  | { type: "arrival"; stopId: string }
  | { type: "stop"; cause: string }
  | { type: "stop-unconfirmed" }
  | { type: "gap" };

export type TraceEvent = Happening & { atS: number };

export interface Trace {
  tickS: number;
  bodyRadiusM: number;
  trackWidthM: number;
  samples: Sample[];
  commands: BoardCommand[];
  events: TraceEvent[];
  keepOut: (Box & Period)[];
  /** Without a box, a limit holds everywhere. */
  speedLimits: (Period & { maxMps: number; box?: Box })[];
  obstacles: Disc[];
  walls: Wall[];
  /** Null until the scenario has been played to its end. */
  endS: number | null;
}
