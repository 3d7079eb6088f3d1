const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Gives work a signal that Ctrl-C aborts. Once the work has cleaned up, the process dies of that signal. */
export async function withInterrupt<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let received: NodeJS.Signals | undefined;
  const abort = (name: NodeJS.Signals): void => {
    received ??= name;
    controller.abort(new Error("Interrupted."));
  };
  for (const name of SIGNALS) process.on(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, abort);
    if (received !== undefined) process.kill(process.pid, received);
  }
}
