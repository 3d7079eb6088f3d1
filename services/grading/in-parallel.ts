/** Works through the items, `width` at a time, taking each only when its turn comes. All work ends before it throws. */
export async function inParallel<T>(
  items: Iterable<T>,
  width: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  // The loops share one generator. The first to throw closes it, which ends the others.
  const queue = (function* () {
    yield* items;
  })();
  const loops = Array.from({ length: width }, async () => {
    for (const item of queue) await work(item);
  });
  const failed = (await Promise.allSettled(loops)).find((loop) => loop.status === "rejected");
  if (failed) throw failed.reason;
}
