/** Prints a figure. A missed target fails the benchmark. */
export function report(what: string, figure: string, goal?: { readonly target: string; readonly met: boolean }): void {
  console.log(`  ${what.padEnd(44)}${figure}${goal ? ` (target ${goal.target}: ${goal.met ? "met" : "MISSED"})` : ""}`);
  if (goal?.met === false) process.exitCode = 1;
}

export function percentile(values: readonly number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] ?? NaN;
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}
