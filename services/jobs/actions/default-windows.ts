const DAY = 86_400;

/** In seconds, for whatever a client leaves out. */
export const DEFAULT_WINDOWS = {
  fundWithin: 7 * DAY,
  claimWindow: 7 * DAY,
  submitWindow: DAY,
  verdictWindow: DAY,
  disputeWindow: 3 * DAY,
  reviewWindow: 7 * DAY,
} as const;
