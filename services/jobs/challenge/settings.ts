export interface PassSettings {
  /** Seconds of workers' time after which a pass begins no more challenges. */
  readonly challengeBudget: number;
}

export interface ScheduleSettings extends PassSettings {
  /** Seconds between scheduled passes, or null for none. */
  readonly challengeEvery: number | null;
}

/** Notified when a pass has begun, or one of its challenges or corrections has ended. */
export const CHALLENGE_CHANNEL = "fixbond_challenge";
