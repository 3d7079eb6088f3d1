import { Duplex } from "node:stream";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { attend } from "../../sandbox/microvm/attend.js";
import { FrameReader, LARGEST_FRAME } from "../../sandbox/microvm/frames.js";
import { readMicrovmSettings } from "../../sandbox/microvm/settings.js";

const KINDS = ["ready", "started", "events", "report"];

function frame(kind: string, payload: string | Uint8Array = ""): Buffer {
  const bytes = Buffer.concat([Buffer.of(KINDS.indexOf(kind), 0, 0, 0, 0), Buffer.from(payload)]);
  bytes.writeUInt32BE(bytes.length - 5, 1);
  return bytes;
}

test("frames arrive whole, however the stream is cut", () => {
  const frames = fc.array(fc.tuple(fc.constantFrom(...KINDS), fc.uint8Array({ maxLength: 30 })));
  const property = fc.property(frames, fc.integer({ min: 1, max: 50 }), (sent, step) => {
    const heard: unknown[] = [];
    const reader = new FrameReader((kind, payload) => heard.push([kind, new Uint8Array(payload)]));
    const stream = Buffer.concat(sent.map(([kind, payload]) => frame(kind, payload)));
    for (let at = 0; at < stream.length; at += step) expect(reader.push(stream.subarray(at, at + step))).toBe(true);
    expect(heard).toEqual(sent);
  });
  fc.assert(property, { seed: 8 });
});

/** No real guest can be made to break the protocol, so a script stands in for one. */
describe("a guest", () => {
  const judge = { status: 0, started: true, stopped: false, overMemory: false, peakBytes: 1, output: "" };
  const account = { report: { judge }, memory: [{ peakBytes: 1, killedBy: null }], idleMilliseconds: 0 };
  const begin = [frame("ready"), frame("ready"), frame("started")];

  async function attendTo(says: Buffer[], programs = 1) {
    const channel = new Duplex({ read: () => undefined, write: (_chunk, _encoding, done) => done() });
    for (const bytes of says) channel.push(bytes);
    let kill!: () => void;
    const ended = new Promise<{ succeeded: boolean; account: string }>((resolve) => {
      kill = () => resolve({ succeeded: false, account: "" });
    });
    const events: string[] = [];
    const errand = { programs, orders: () => [], limits: { seconds: 0.05, memoryMb: 1 } };
    const onEvent = (line: string) => void events.push(line);
    return { ...(await attend({ channel, ended, kill }, { ...errand, onEvent }, { startMs: 50, stopMs: 50 })), events };
  }

  test("that keeps to the protocol is believed", async () => {
    const says = [
      ...begin,
      frame("events", "one\nt"),
      frame("events", "wo\n"),
      frame("report", JSON.stringify(account)),
    ];
    expect(await attendTo(says)).toMatchObject({ report: { judge }, events: ["one", "two"], cutOff: undefined });
  });

  test.each([
    ["is silent", [], /did not start/],
    ["does not stop", begin, /did not stop/],
    ["sends events before it starts", [frame("ready"), frame("events", "x\n")], /out of turn/],
    ["starts twice, to set the clock back", [...begin, frame("started")], /out of turn/],
    ["sends an unknown kind", [...begin, Buffer.of(9, 0, 0, 0, 0)], /no frame/],
    ["announces too large a frame", [frame("ready", Buffer.alloc(LARGEST_FRAME + 1)).subarray(0, 5)], /no frame/],
    ["reports no JSON", [...begin, frame("report", "{")], /malformed/],
    ["leaves out the subject", [...begin, frame("report", JSON.stringify(account))], /malformed/],
  ])("that %s is killed, and the run is a fault", async (_, says, cause) => {
    expect(await attendTo(says, 2)).toMatchObject({ report: expect.stringMatching(cause), events: [] });
  });
});

test.each([
  ["FIXBOND_MICROVM_KERNEL", "relative/folder"],
  ["FIXBOND_MICROVM_ACCELERATOR", "xen"],
])("%s=%s is refused by name", (name, value) => {
  expect(() => readMicrovmSettings({ [name]: value })).toThrow(`${name} is "${value}"`);
});
