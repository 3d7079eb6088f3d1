const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A signal that SIGTERM or Ctrl-C aborts. A second one ends the process at once, which loses nothing. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => {
    for (const name of SIGNALS) process.off(name, stop);
    controller.abort(new Error("The service is stopping."));
  };
  for (const name of SIGNALS) process.on(name, stop);
  return controller.signal;
}
