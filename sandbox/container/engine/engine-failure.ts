/** The engine refused a step of a run, or has gone. The run is a fault. */
export class EngineFailure extends Error {
  override readonly name = "EngineFailure";
}

/** Tells the engine's errors from fixbond's own, and from those of a run's listener. */
export function asked<T>(answer: Promise<T>): Promise<T> {
  return answer.catch((cause: Error) => {
    throw new EngineFailure(`the container engine failed: ${cause.message.trim()}`, { cause });
  });
}
