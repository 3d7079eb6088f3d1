import type { Database } from "../store/database.js";

const LONGEST_WAIT_MS = 250;

/**
 * Keys that arrive while one query runs share the next. No answer comes from a query that began before its key
 * arrived, so it is as fresh as a query of its own would be.
 */
export function shareLookups<Value>(
  query: (keys: string[]) => Promise<ReadonlyMap<string, Value>>,
): (key: string) => Promise<Value | undefined> {
  let next: { keys: Set<string>; found: Promise<ReadonlyMap<string, Value>> } | undefined;
  let turn: Promise<void> = Promise.resolve();

  const gather = (): NonNullable<typeof next> => {
    const keys = new Set<string>();
    const before = turn;
    const found = before.then(() => {
      next = undefined;
      return query([...keys]);
    });
    // A query that hangs must not hold up all that follow it.
    turn = before.then(
      () =>
        new Promise((resolve) => {
          const timer = setTimeout(resolve, LONGEST_WAIT_MS);
          const end = (): void => resolve(clearTimeout(timer));
          found.then(end, end);
        }),
    );
    return { keys, found };
  };

  return async (key) => {
    next ??= gather();
    next.keys.add(key);
    return (await next.found).get(key);
  };
}

/** The same, with a line of its own for each database. */
export function sharedLookup<Value>(
  query: (db: Database, keys: string[]) => Promise<ReadonlyMap<string, Value>>,
): (db: Database, key: string) => Promise<Value | undefined> {
  const lines = new WeakMap<Database, (key: string) => Promise<Value | undefined>>();
  return (db, key) => {
    const lookUp = lines.get(db) ?? shareLookups((keys) => query(db, keys));
    lines.set(db, lookUp);
    return lookUp(key);
  };
}
