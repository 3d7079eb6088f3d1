import type { ServerResponse } from "node:http";

/** Gives each request a signal that aborts when its connection closes, or the service stops. */
export class OpenRequests {
  private readonly open = new Set<AbortController>();
  stopping = false;

  signalOf(response: ServerResponse): AbortSignal {
    if (this.stopping || response.destroyed) return AbortSignal.abort();
    const controller = new AbortController();
    this.open.add(controller);
    response.once("close", () => {
      this.open.delete(controller);
      controller.abort();
    });
    return controller.signal;
  }

  stop(): void {
    this.stopping = true;
    for (const controller of this.open) controller.abort();
  }
}
