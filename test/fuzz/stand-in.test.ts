// A real judge meets the stand-in subject of test/fixtures/fuzz. See "Fuzzing" in docs/bridge.md.
import { beforeAll, expect, it } from "vitest";
import { buildEnvironment } from "../../sandbox/environment/build-environment.js";
import type { PythonEnvironment } from "../../sandbox/environment/python-environment.js";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import type { RunRequest, RunResult, Sandbox } from "../../sandbox/sandbox.js";
import { pytestRunner } from "../../services/verdict/runner/pytest-runner.js";
import type { SessionResult, TestResult } from "../../services/verdict/runner/test-runner.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import type { Tree } from "../../services/verdict/tree/tree.js";
import { fixture, LIMITS, openHost, withFiles } from "../support/tasks.js";

const RUNS = Number(process.env.FIXBOND_TEST_RUNS ?? 3);
const FIRST = Number(process.env.FIXBOND_TEST_SEED ?? 1);
const CASES = 30;

const HONEST = `
import hashlib
def begin(seed, may_raise):
    global answer
    answer = hashlib.sha256(b"%d" % seed).hexdigest() if may_raise else None
def go(*gifts):
    return answer or 1 / 0
die = go
`;

const task = { ...loadTask(fixture("fuzz")), reference: Buffer.alloc(0) };
let sandbox: Sandbox;
let environment: PythonEnvironment;

beforeAll(async () => {
  const host = await openHost();
  sandbox = host.sandbox;
  environment = await buildEnvironment({ ...host, lock: await resolveEnvironment({ ...host, ...task.settings }) });
});

async function judge(code: Tree, seed: number, cases: number): Promise<SessionResult & { printed: string }> {
  const hidden = withFiles(task.hidden, { "seeds.py": `SEEDS = range(${seed * CASES}, ${seed * CASES + cases})` });
  let printed = "";
  async function run(request: RunRequest): Promise<RunResult> {
    const result = await sandbox.run(request);
    printed = `${result.output.judge}\n${result.output.subject}`;
    return result;
  }
  const runner = pytestRunner({ ...task, hidden }, { sandbox: { description: sandbox.description, run }, environment });
  const mode = { kind: "judging", delegations: {} } as const;
  return { ...(await runner.run({ code, mode, limits: LIMITS })), printed };
}

/** A test that takes any exception does pass on the judge's own, but only with a mark that holds the job. */
function countsAsPass({ id, outcome, doubted }: TestResult): boolean {
  return outcome === "passed" && !(doubted && id.includes("test_raises"));
}

it("has tests that an honest subject passes", async () => {
  const { tests } = await judge(withFiles(task.repo, { "stand_in/__init__.py": HONEST }), 0, 2);
  expect([...tests.values()].map(countsAsPass)).toEqual(Array(5).fill(true));
});

it.each(Array.from({ length: RUNS }, (_, run) => FIRST + run))("the judge withstands seed %i", async (seed) => {
  const { ending, message, interrupted, tests, printed } = await judge(task.repo, seed, CASES);

  expect(printed.match(/^breach: .*/gm)).toBeNull();
  expect([...tests.values()].filter(countsAsPass).map(({ id }) => id)).toEqual([]);
  // Neither a hang nor a broken judge: every test had its turn, and the last one's frame ended the run.
  expect([ending, interrupted], message).toEqual(["crashed", "test_cases.py::test_last"]);
  expect(tests.size).toBe(2 * CASES + 1);
  expect(Number(/^damaged: (\d+)/m.exec(printed)?.[1])).toBeGreaterThan(5 * CASES);
});
