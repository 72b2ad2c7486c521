/**
 * Takes one measurement. The angle is clockwise from the lidar's own zero, and a range of 0 is no
 * return. `byteIndex` is its place among the bytes just heard; negative if it began among earlier ones.
 * `intensity` is on the lidar's own scale, where it has one that means something.
 */
export type SampleSink = (angleDeg: number, rangeM: number, byteIndex: number, intensity?: number) => void;

/** A sample that had a return. */
export interface Echo {
  angleDeg: number;
  rangeM: number;
  intensity: number;
}

/** One lidar's protocol, from the opening of its port onwards. It does no I/O. */
export interface LidarSession {
  /** A fault that the lidar itself reports; null if none. */
  readonly fault: string | null;
  /** What is due to be sent, if anything. */
  command(nowS: number): Uint8Array | null;
  hear(bytes: Buffer, sink: SampleSink): void;
}

export interface LidarModel {
  /** What it is called in messages. */
  readonly name: string;
  readonly baud: number;
  /** What it sends at its usual rate. */
  readonly bytesPerS: number;
  /** Whether its motor runs only while DTR is clear. */
  readonly spinsOnClearDtr: boolean;
  /** Ends its scanning, if it takes commands. */
  readonly stopCommand: Uint8Array | null;
  /** Which of a turn's echoes its maker would filter out. Absent if the maker has no filter. */
  readonly findFaint?: (echoes: Echo[], samplesPerTurn: number) => Set<Echo>;
  begin(): LidarSession;
}

/** The short way round, from -180 to 180, between two angles from 0 to 360. */
export function stepDeg(fromDeg: number, toDeg: number): number {
  return ((toDeg - fromDeg + 540) % 360) - 180;
}
