import { randomUUID } from "node:crypto";
import { type RouteName, ROUTES } from "../../services/wire/routes.js";
import { ask } from "./ask.js";
import { markersIn } from "./markers.js";
import { CALLERS, since, type Stage, type Who } from "./plots.js";
import { type Expected, MOVE, PROBES, type Scene } from "./probes.js";
import type { World } from "./world.js";

export interface Call {
  readonly route: RouteName;
  readonly who: Who;
  readonly stage: Stage;
  readonly plot: string;
  readonly expected: Expected;
  readonly status: number;
  readonly code: string | undefined;
  readonly markers: readonly string[];
}

export type Setting = Omit<Scene, "who"> & { readonly lastEvent: string | undefined };

/** Calls every route as every caller, about each task and job. `settings` has one for each job. */
export async function sweep({ service, cast }: World, settings: readonly Setting[]): Promise<Call[]> {
  const calls: Call[] = [];
  for (const route of Object.keys(ROUTES) as RouteName[]) {
    const { about, callers, input, expected: expectedOf } = PROBES[route];
    for (const [at, setting] of subjectsOf(about, route, settings).entries()) {
      // All use one key, so an answer that was kept for one account would show if it went to another.
      const idempotencyKey = randomUUID();
      const call = async (who: Who): Promise<void> => {
        const [scene, hasRole] = [{ ...setting, who }, callers.includes(who)];
        const refusal = who === "anonymous" ? "TOKEN_MISSING" : "ROLE_FORBIDDEN";
        const expected = hasRole ? (expectedOf?.(scene) ?? true) : refusal;
        // A role is refused before the call's subject is looked at, so one subject is enough.
        if (expected === MOVE || (!hasRole && at > 0)) return;
        const token = who === "anonymous" ? undefined : cast[who].token;
        const fields = { ...input?.(scene), idempotencyKey };
        const { status, code, headers, body } = await ask(service.url, token, route, fields, setting.lastEvent);
        const markers = [...markersIn(headers), ...markersIn(body)];
        calls.push({ route, who, stage: scene.stage, plot: scene.plot.name, expected, status, code, markers });
      };
      await Promise.all(CALLERS.map(call));
    }
  }
  return calls;
}

function subjectsOf(about: string | undefined, route: RouteName, settings: readonly Setting[]): readonly Setting[] {
  const oneOfEach = (key: (setting: Setting) => unknown) => [
    ...new Map(settings.map((one) => [key(one), one])).values(),
  ];
  if (about === "task") return oneOfEach(({ task }) => task);
  // Until they have their patches, the jobs on one task are alike.
  const jobs = since(settings[0]!.stage, "queued") ? settings : oneOfEach(({ task }) => task);
  if (about === "job") return jobs.filter(({ job }) => job !== "");
  return route === "listJobs" ? oneOfEach(({ plot }) => plot.verdict) : settings.slice(0, 1);
}
