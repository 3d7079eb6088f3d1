import { expect, test } from "vitest";
import type { Ending, RunRequest, Sandbox } from "../../sandbox/sandbox.js";
import { atPace, paceOf } from "../../services/verdict/judging/paced.js";
import { stretched } from "../../services/verdict/runner/stretched.js";

const request = { limits: { seconds: 10, memoryMb: 64 } } as RunRequest;

/** The arithmetic alone. test/isolation/microvm.test.ts has the real back end. */
function slowSandbox(...endings: Ending["kind"][]) {
  const limits: number[] = [];
  const run = async ({ limits: { seconds } }: RunRequest) => {
    limits.push(seconds);
    return { ending: { kind: endings.shift() }, milliseconds: 42_000, idleMilliseconds: 2000 };
  };
  return { limits, sandbox: { run, slowdown: async () => 20 } as unknown as Sandbox };
}

test.each([
  ["as fast as the host", 1, 500, { full: 1, afterTimeOut: 1 }],
  ["slow at Python", 20, 4000, { full: 20, afterTimeOut: 5 }],
  ["slow at Python, and slower at this reference", 20, 16_000, { full: 20, afterTimeOut: 8 }],
  ["far slower at this reference", 20, 100_000, { full: 50, afterTimeOut: 50 }],
])("the pace of a back end that is %s", (_, slowdown, referenceMilliseconds, pace) => {
  expect(paceOf(10, slowdown, referenceMilliseconds)).toEqual(pace);
});

test("runs have the full limit until one has used it up, and report their share of it", async () => {
  const { limits, sandbox } = slowSandbox("exited", "memory_limit", "time_limit", "exited");
  const paced = atPace(sandbox, { full: 20, afterTimeOut: 5 });
  const times = [];
  for (let count = 0; count < 4; count++) times.push((await paced.run(request)).milliseconds);
  expect({ limits, times }).toEqual({ limits: [200, 200, 200, 50], times: [2100, 2100, 2100, 8400] });
});

test("screening divides the time of work by the slowdown, and counts sleep in full", async () => {
  const { limits, sandbox } = slowSandbox("exited");
  expect([(await stretched(sandbox).run(request)).milliseconds, limits]).toEqual([4000, [200]]);
});
