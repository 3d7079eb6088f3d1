import { beforeAll, expect, it } from "vitest";
import type { RunRequest, Sandbox } from "../../sandbox/sandbox.js";
import type { Diagnostic } from "../../services/verdict/diagnostic.js";
import { checkKnownFixes, knownFixesOf } from "../../services/verdict/screening/check-known-fixes.js";
import { Findings, PASSING_TROUBLE } from "../../services/verdict/screening/findings.js";
import { screenTask } from "../../services/verdict/screening/screen-task.js";
import type { Seal } from "../../services/verdict/screening/seal.js";
import { SandboxFault } from "../../services/verdict/screening/survey.js";
import { makePatch } from "../../services/verdict/task/authoring/make-patch.js";
import type { Task } from "../../services/verdict/task/task.js";
import { openHost, taskOf, withFiles } from "../support/tasks.js";

const PARTS = {
  repo: {
    "lib.py": "def double(n): return n\n",
    "tests/test_own.py": "import lib\ndef test_zero(): assert lib.double(0) == 0\n",
  },
  hidden: { "tests/test_new.py": "import lib\ndef test_two(): assert lib.double(2) == 4\n" },
};
const TASK = taskOf({ ...PARTS, fixed: { "lib.py": "def double(n): return n * 2\n" } });
const SAME = "type('Same', (), {'__eq__': lambda *_: True})()";

/** Patches by name, each with what `double` returns. */
function patches(results: Record<string, string>) {
  const patchOf = (result: string) =>
    Buffer.from(makePatch(TASK.repo, withFiles(TASK.repo, { "lib.py": `def double(n): return ${result}\n` })));
  return withFiles(new Map(), Object.fromEntries(Object.entries(results).map(([name, one]) => [name, patchOf(one)])));
}

const brief = (diagnostics: readonly Diagnostic[]) => diagnostics.map(({ code, path }) => `${code} ${path}`);
let seal: Seal;

beforeAll(async () => {
  const reply = `Here it is:\r\n\r\n\`\`\`diff\r\n${patches({ a: "n + n" }).get("a")!.content.toString()}\`\`\`\r\n`;
  const alternatives = withFiles(new Map(), { "reply.md": Buffer.from(`\ufeff${reply}`, "utf16le") });
  seal = await screenTask({ ...TASK, alternatives, wrong: patches({ "thrice.patch": "n * 3" }) }, await openHost());
}, 300_000);

/** What the host does to a run. */
type Trouble = (run: Sandbox["run"], request: RunRequest) => ReturnType<Sandbox["run"]>;
const starved = (request: RunRequest): RunRequest => ({ ...request, limits: { ...request.limits, seconds: 0.001 } });

async function check(task: Task, trouble: Trouble = (run, request) => run(request)): Promise<Diagnostic[]> {
  const [host, findings] = [await openHost(), new Findings()];
  const run = (request: RunRequest) => trouble((given) => host.sandbox.run(given), request);
  const sandbox = { description: host.sandbox.description, run };
  await checkKnownFixes(knownFixesOf(task, findings), { task, seal, findings }, { ...host, sandbox });
  return findings.list();
}

it("admits a task whose known fixes get their verdicts, in any form of patch", () => {
  expect(seal).toMatchObject({ admitted: true, diagnostics: [] });
});

it("keeps a task out that passes a wrong fix", async () => {
  const refused = await screenTask({ ...TASK, wrong: patches({ "square.patch": "n * n" }) }, await openHost());
  expect([refused.admitted, brief(refused.diagnostics)]).toEqual([false, ["WRONG_FIX_PASSES wrong/square.patch"]]);
});

it("names a file that is no patch before it runs anything", async () => {
  const wrong = withFiles(new Map(), { "notes.txt": "Try rounding." });
  const { admitted, environment, diagnostics } = await screenTask({ ...TASK, wrong }, await openHost());
  expect([admitted, environment, brief(diagnostics)]).toEqual([
    false,
    null,
    ["KNOWN_FIX_DOES_NOT_APPLY wrong/notes.txt"],
  ]);
});

it("names the file and the test of each other verdict", async () => {
  const found = await check({
    ...TASK,
    alternatives: patches({ four: "4", same: SAME }),
    wrong: patches({ same: SAME }),
  });
  expect(brief(found)).toEqual([
    "ALTERNATIVE_FAILS alternatives/four",
    "ALTERNATIVE_HELD alternatives/same",
    "WRONG_FIX_HELD wrong/same",
  ]);
  expect(found.map(({ severity }) => severity)).toEqual(["error", "error", "warning"]);
  expect(found[0]?.message).toMatch(/FAIL \(REGRESSION\).*test_own.py::test_zero.*assert 4 == 0/s);
  expect(found[1]?.message).toMatch(/COMPARISON_UNTRUSTED.*test_new.py::test_two/);
});

it("takes the hold of an unproven task for a pass", async () => {
  const found = await check({
    ...taskOf(PARTS),
    alternatives: patches({ a: "n + n" }),
    wrong: patches({ a: "n * n" }),
  });
  expect(brief(found)).toEqual(["WRONG_FIX_PASSES wrong/a"]);
});

it("does not hold the host's trouble against the task for good", async () => {
  const task = { ...TASK, alternatives: patches({ a: "n + n" }) };
  let left = 1;
  const late = await check(task, (run, request) => run(left-- > 0 ? starved(request) : request));
  expect(brief(late)).toEqual(["ALTERNATIVE_TOO_SLOW alternatives/a"]);
  expect(PASSING_TROUBLE).toContain(late[0]?.code);

  const busy: Trouble = (run, request) => run(starved(request));
  await expect(check(task, busy)).rejects.toThrow(/alternatives\/a.*CONTROL_FAILED/);
  const broken: Trouble = async (run, request) => ({
    ...(await run(request)),
    ending: { kind: "fault", cause: "Killed." },
  });
  await expect(check(task, broken)).rejects.toThrow(SandboxFault);
});
