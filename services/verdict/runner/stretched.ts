import type { RunRequest, Sandbox } from "../../../sandbox/sandbox.js";

/**
 * A task's times are those of a host that runs Python itself. This multiplies each time limit by the back end's
 * slowdown, and reports what a run would have taken on such a host. Sleeping takes as long there as here.
 */
export function stretched(sandbox: Sandbox): Sandbox {
  const slowdown = sandbox.slowdown?.bind(sandbox);
  if (!slowdown) return sandbox;
  return {
    description: sandbox.description,
    async run(request) {
      const factor = await slowdown(request);
      const result = await sandbox.run(withTimeTimes(factor, request));
      const idle = Math.min(result.idleMilliseconds ?? 0, result.milliseconds);
      return { ...result, milliseconds: Math.ceil(idle + (result.milliseconds - idle) / factor) };
    },
  };
}

export function withTimeTimes<T extends Pick<RunRequest, "limits">>(factor: number, request: T): T {
  return { ...request, limits: { ...request.limits, seconds: request.limits.seconds * factor } };
}
