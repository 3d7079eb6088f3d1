import { expect, test } from "vitest";
import type { JobEvent } from "../../../services/wire/job.js";
import { refusalOf } from "../../gate/world.js";
import { client } from "../job-world.js";
import type { Scene } from "./moves.js";

export function eventTests(w: Scene): void {
  async function follow(id: string, lastEventId?: string, signal = new AbortController().signal, on = w.parts) {
    const events: JobEvent[] = [];
    const stream = await w.ask(client, "followJob", id, { lastEventId, signal, on });
    const ended = (async () => {
      for await (const event of stream) events.push(event);
      return events.map(({ type }) => type).join(" ");
    })();
    return { events, ended };
  }

  test("gives each event as it comes, resumes after an id, and ends with the job", async () => {
    const { id } = await w.open();
    const live = await follow(id);
    await w.ask(client, "fundJob", id);
    await expect.poll(() => live.events.length, { timeout: 60_000 }).toBe(2);
    await w.ask(client, "cancelJob", id);
    expect(await live.ended).toBe("created funded settled");
    const resumed = live.events.map(async (event) => (await follow(id, event.id)).ended);
    expect(await Promise.all(resumed)).toEqual(["funded settled", "settled", ""]);
    expect(await refusalOf(follow(id, "1; drop"))).toBe("EVENT_ID_INVALID");
  });

  test("reads nothing for another job's events, and ends when its reader leaves", async () => {
    const [{ id }, leave] = [await w.open(), new AbortController()];
    let queries = 0;
    const db = w.db.withPlugin({
      transformQuery: ({ node }) => (queries++, node),
      transformResult: async ({ result }) => result,
    });
    const idle = await follow(id, undefined, leave.signal, w.server({ db }));
    await expect.poll(() => idle.events.length, { timeout: 60_000 }).toBe(1);
    const busy = await follow((await w.open()).id);
    await expect.poll(() => busy.events.length, { timeout: 60_000 }).toBe(1);
    const before = queries;
    await w.ask(client, "fundJob", busy.events[0]!.job);
    await w.ask(client, "cancelJob", busy.events[0]!.job);
    await busy.ended;
    leave.abort();
    expect([await idle.ended, queries]).toEqual(["created", before]);
  });
}
