/**
 * Shares one reading among all callers while it is under way, and for `ms` after it has ended. So however many ask,
 * they cost one reading in that time. A failure is not kept.
 */
export function rememberFor<T>(ms: number, clock: () => Date, read: () => Promise<T>): () => Promise<T> {
  let kept: { readonly value: Promise<T>; at?: number } | undefined;
  return () => {
    const age = kept?.at === undefined ? 0 : clock().getTime() - kept.at;
    if (kept && (kept.at === undefined || (age >= 0 && age < ms))) return kept.value;
    const reading: NonNullable<typeof kept> = { value: read() };
    reading.value.then(
      () => (reading.at = clock().getTime()),
      () => (kept = undefined),
    );
    kept = reading;
    return reading.value;
  };
}
