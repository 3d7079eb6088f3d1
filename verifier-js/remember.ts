const CAPACITY = 64;

/** Caches a costly pure function. The cache is bounded, because its arguments come from untrusted receipts. */
export function remember<A, R>(compute: (argument: A) => R, nameOf: (argument: A) => string): (argument: A) => R {
  const results = new Map<string, R>();
  return (argument) => {
    const name = nameOf(argument);
    if (!results.has(name)) {
      const result = compute(argument);
      if (results.size >= CAPACITY) results.clear();
      results.set(name, result);
    }
    return results.get(name) as R;
  };
}

export function once<R>(compute: () => R): () => R {
  let result: { value: R } | undefined;
  return () => (result ??= { value: compute() }).value;
}
