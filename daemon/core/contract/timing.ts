/** When a trip is to be made, in the robot's local time. `text` spells that out for a person. */
export type Timing = { text: string } & ({ atMs: number } | { cron: string[] });

/** Undefined where the words give no clock time, or say more than a timing can hold. */
export type Calendar = (words: string, isRepeated: boolean) => Timing | undefined;
