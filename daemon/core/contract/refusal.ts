/** Why something was not done, and what to do about it. */
export interface Refusal {
  check: string;
  reason: string;
  remedy: string;
}
