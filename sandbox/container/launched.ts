import type { Socket } from "node:net";
import { Writable } from "node:stream";
import type Docker from "dockerode";
import { z } from "zod";
import type { ProgramReport } from "../bubblewrap/ending.js";
import { asked } from "./engine/engine-failure.js";

/** `cgroup` has the text of the files that the launcher was asked for and could see. */
const reportSchema = z.object({
  program: z.object({
    status: z.int(),
    started: z.boolean(),
    stopped: z.boolean(),
    overMemory: z.boolean(),
    peakBytes: z.int(),
    output: z.string(),
  }) satisfies z.ZodType<ProgramReport>,
  cgroup: z.record(z.string(), z.string()),
});

export type LauncherReport = z.infer<typeof reportSchema>;

/** A started container, and the line to its launcher. */
export interface Launched {
  /** Whether the launcher got as far as its program. */
  readonly ready: Promise<boolean>;
  /** Comes after the last of the events. A string is the last that a launcher said which gave no report. */
  readonly ended: Promise<LauncherReport | string>;
  send(input: Uint8Array): void;
  /** Asks the launcher to end its program and report. */
  stop(): void;
  /** Gives up on the report. */
  hangUp(): void;
}

const READY = '{"ready": true}\n';
const LONGEST_REPORT = 2 ** 20;

export async function launch(
  container: Docker.Container,
  orders: object,
  onEvents: (chunk: Buffer) => void,
): Promise<Launched> {
  const options = { hijack: true, stream: true, stdin: true, stdout: true, stderr: true };
  const socket = (await asked(container.attach(options))) as Socket;
  // A run may be silent for as long as its limit. If the line breaks, the missing report tells.
  socket.setTimeout(0).on("error", () => undefined);

  let said = "";
  let announce: (ready: boolean) => void;
  const ready = new Promise<boolean>((resolve) => (announce = resolve));
  const hear = (chunk: Buffer): void => {
    said = (said + chunk.toString("latin1")).slice(-LONGEST_REPORT);
    if (said.includes(READY)) announce(true);
  };
  (container.modem as Docker["modem"]).demuxStream(socket, sink(onEvents), sink(hear));
  const ended = new Promise<LauncherReport | string>((resolve) => {
    socket.on("close", () => {
      announce(false);
      resolve(lastWord(said.replace(READY, "")));
    });
  });
  socket.on("end", () => socket.destroy());
  try {
    await asked(container.start());
  } catch (error) {
    socket.destroy();
    throw error;
  }
  const send = (bytes: Uint8Array | string): void => void (socket.writable && socket.write(bytes));
  send(`${JSON.stringify(orders)}\n`);
  return { ready, ended, send, stop: () => void socket.end(), hangUp: () => void socket.destroy() };
}

function lastWord(said: string): LauncherReport | string {
  const line = said.trim().split("\n").at(-1) ?? "";
  try {
    return reportSchema.parse(JSON.parse(line));
  } catch {
    // A report that was cut short holds the program's output, which is no part of a fault's cause.
    return line.startsWith("{") ? "" : line.slice(0, 300);
  }
}

function sink(take: (chunk: Buffer) => void): Writable {
  return new Writable({
    write(chunk: Buffer, _encoding, done): void {
      take(chunk);
      done();
    },
  });
}
