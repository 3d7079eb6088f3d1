import { HostError } from "../../../sandbox/host-error.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A signal that SIGTERM or Ctrl-C aborts. A second one ends the process at once, which loses nothing. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => {
    for (const name of SIGNALS) process.off(name, stop);
    controller.abort(new HostError("SERVER_STOPPING", "The service is stopping.", "Try again."));
  };
  for (const name of SIGNALS) process.on(name, stop);
  return controller.signal;
}
