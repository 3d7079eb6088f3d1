import { createParser } from "eventsource-parser";
import { jobEvent, type JobEvent } from "../wire/job.js";
import { ROUTES } from "../wire/routes.js";
import { ApiError } from "./api-error.js";
import { buildRequest } from "./build-request.js";
import type { Connection } from "./connection.js";
import { openExchange } from "./exchange.js";
import type { Client, FollowOptions } from "./methods.js";
import { failureOf, mediaOf, parseJson } from "./read-answer.js";
import { pause, retryDelay } from "./with-retries.js";

export async function* followJob(
  connection: Connection,
  { getTimeline }: Pick<Client, "getTimeline">,
  { job, lastEventId, signal }: FollowOptions,
): AsyncGenerator<JobEvent, void> {
  // A job is followed for days, so only failures in a row count.
  let failures = 0;
  const connected = (): void => void (failures = 0);
  for (;;) {
    let delay: number | undefined = connection.retry.firstDelayMs;
    try {
      for await (const event of readStream(connection, { job, lastEventId, signal }, connected)) {
        lastEventId = event.id;
        yield event;
        if (isLast(event)) return;
      }
      // The server closes the stream when it stops, and also when the caller already has the last event.
      const newest = (await getTimeline({ job, signal })).items.at(-1);
      if (newest !== undefined && isLast(newest) && newest.id === lastEventId) return;
    } catch (error) {
      delay = retryDelay(error, failures++, connection.retry);
      if (delay === undefined) throw error;
    }
    await pause(delay, signal);
  }
}

function isLast({ type }: JobEvent): boolean {
  return type === "settled" || type === "lapsed";
}

async function* readStream(
  connection: Connection,
  from: FollowOptions,
  connected: () => void,
): AsyncGenerator<JobEvent> {
  const exchange = openExchange(connection, buildRequest(connection, ROUTES.followJob, { ...from }), from.signal);
  try {
    const response = await exchange.send();
    if (!response.ok || response.body === null || mediaOf(response) !== ROUTES.followJob.response.media) {
      throw failureOf(response, new Uint8Array(await exchange.read(response.arrayBuffer())));
    }
    connected();
    const messages: string[] = [];
    const parser = createParser({ onEvent: ({ data }) => messages.push(data) });
    const reader = (response.body as ReadableStream<Uint8Array>).getReader();
    const decoder = new TextDecoder();
    for (;;) {
      exchange.extend();
      const { value, done } = await exchange.read(reader.read());
      if (done) return;
      parser.feed(decoder.decode(value, { stream: true }));
      for (const data of messages.splice(0)) yield eventOf(data);
    }
  } finally {
    exchange.close();
  }
}

function eventOf(data: string): JobEvent {
  const event = parseJson(jobEvent, data);
  if (event !== undefined) return event;
  throw new ApiError("RESPONSE_UNEXPECTED", "The server sent an event that this version cannot read.", { status: 200 });
}
