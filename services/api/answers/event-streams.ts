import { once } from "node:events";
import type { OutgoingHttpHeaders } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { FastifyReply } from "fastify";
import type { Logger } from "pino";
import { describeFault } from "../../jobs/describe-fault.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { type JobEvent, jobEvent } from "../../wire/job.js";
import type { Limits } from "../limits.js";
import { TryLater } from "../try-later.js";

export interface Stream {
  /** The account, or the address, whose streams are counted together. */
  readonly holder: string;
  /** A refusal from this is an ordinary answer. */
  readonly open: () => Promise<AsyncIterable<JobEvent>>;
  /** Rejects once the caller's token is no longer good. */
  readonly recheck: () => Promise<unknown>;
  readonly signal: AbortSignal;
}

/** Server-sent events. Whatever ends a stream, its reader comes back with Last-Event-ID and loses nothing. */
export class EventStreams {
  private readonly held = new Map<string, number>();
  private total = 0;

  constructor(
    private readonly limits: Limits,
    private readonly log: Logger,
  ) {}

  async serve(reply: FastifyReply, stream: Stream): Promise<void> {
    const { streams, streamsPerCaller } = this.limits;
    if ((this.held.get(stream.holder) ?? 0) >= streamsPerCaller) {
      throw new TryLater("TOO_MANY_STREAMS", `A caller may have ${streamsPerCaller} event streams open.`, 5);
    }
    if (this.total >= streams) throw new TryLater("SERVER_BUSY", "Too many event streams are open.", 5);
    this.count(stream.holder, 1);
    try {
      await this.send(reply, await stream.open(), stream);
    } finally {
      this.count(stream.holder, -1);
    }
  }

  private count(holder: string, change: number): void {
    const count = (this.held.get(holder) ?? 0) + change;
    if (count === 0) this.held.delete(holder);
    else this.held.set(holder, count);
    this.total += change;
  }

  private async send(reply: FastifyReply, events: AsyncIterable<JobEvent>, { recheck, signal }: Stream): Promise<void> {
    const { raw } = reply;
    // The second header keeps nginx from holding events back.
    reply.headers({ "content-type": "text/event-stream; charset=utf-8", "x-accel-buffering": "no" }).hijack();
    raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders).flushHeaders();
    const write = async (text: string): Promise<void> => {
      if (!raw.writableEnded && !raw.write(text)) await once(raw, "drain", { signal });
    };
    const relay = async (): Promise<void> => {
      for await (const event of events) {
        if (raw.writableEnded) return;
        await write(`id: ${event.id}\ndata: ${JSON.stringify(jobEvent.parse(event))}\n\n`);
      }
    };
    const beat = async (): Promise<void> => {
      while (!raw.writableEnded) {
        await sleep(this.limits.heartbeatMs, undefined, { signal });
        await recheck();
        await write(":\n\n");
      }
    };
    try {
      await Promise.race([relay(), beat()]);
    } catch (error) {
      if (signal.aborted || error instanceof Refusal) return;
      this.log.error({ request: reply.request.id, fault: describeFault(error) }, "An event stream failed");
    } finally {
      raw.end();
    }
  }
}
