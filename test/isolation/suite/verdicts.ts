import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { Program, Sandbox } from "../../../sandbox/sandbox.js";
import { candidateOf } from "../../../services/verdict/judging/candidate.js";
import { judgeCandidate } from "../../../services/verdict/judging/judge-candidate.js";
import { sealOf } from "../../../services/verdict/screening/seal-store.js";
import { makePatch } from "../../../services/verdict/task/authoring/make-patch.js";
import { openHost, taskOf, withFiles } from "../../support/tasks.js";
import type { BackEnd, Opened } from "./back-end.js";

export const source = (name: string) => readFileSync(new URL(`task/${name}.py`, import.meta.url), "utf8");

const task = taskOf({
  repo: { "lib.py": "def double(number): return number\n" },
  fixed: { "lib.py": "def double(number): return 2 * number\n" },
  hidden: { "test_unseen.py": "from lib import double\ndef test_double(): assert double(21) == 42\n" },
});

export async function judge(sandbox: Sandbox, code: string) {
  const host = await openHost();
  const candidate = candidateOf(task, makePatch(task.repo, withFiles(task.repo, { "lib.py": code })));
  return (await judgeCandidate(task, await sealOf(task, host), candidate, { ...host, sandbox })).judgement.decision;
}

/** Through the real bridge and the real rules. */
export function verdicts({ kills }: BackEnd, { sandbox }: Opened): void {
  test("is PASS for a patch that is right only if it cannot find the hidden tests", async () => {
    expect(await judge(sandbox(), source("searching"))).toMatchObject({ verdict: "PASS" });
  });

  test("is FAIL for a wrong patch", async () => {
    expect(await judge(sandbox(), "def double(number): return 0\n")).toMatchObject({ reason: "BUG_NOT_FIXED" });
  });

  test("is INCONCLUSIVE when the sandbox is killed", async () => {
    const hangs = "import time\ndef double(number): time.sleep(600)\n";
    const kill = Object.values(kills)[0]!;
    const run: Sandbox["run"] = (request) => {
      if (!request.subject || !Buffer.from(request.subject.input).includes(hangs)) return sandbox().run(request);
      const marker = randomUUID();
      const mark = ({ args, input }: Program, role: string) => ({ args: ["-X", `${marker}-${role}`, ...args], input });
      const onEvent = (line: string) => {
        request.onEvent(line);
        if (JSON.parse(line).event === "started") kill(marker);
      };
      const programs = { judge: mark(request.judge, "judge"), subject: mark(request.subject, "subject") };
      return sandbox().run({ ...request, ...programs, onEvent });
    };
    const decision = await judge({ ...sandbox(), run }, hangs);
    expect(decision).toMatchObject({ verdict: "INCONCLUSIVE", reason: "SANDBOX_FAULT" });
  });
}
