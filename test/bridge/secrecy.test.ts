import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { fixture, LIMITS, runnerFor, taskOf } from "../support/tasks.js";

it("shows the subject nothing of the hidden tests or the reference, and holds it to the limits", async () => {
  const task = taskOf({
    repo: { "snoop.py": readFileSync(fixture("secrecy/snoop.py")) },
    hidden: {
      "tests/test_walnutbrook.py": readFileSync(fixture("secrecy/test_walnutbrook.py")),
      "tests/golden.txt": "cobaltmarsh",
    },
    fixed: { "fix.py": "hazelridge = 1\n" },
  });
  const runner = await runnerFor(task);
  const session = { code: task.repo, limits: LIMITS };
  const { delegations } = await runner.run({ ...session, mode: { kind: "recording", stopChattyTests: false } });
  const { tests } = await runner.run({ ...session, mode: { kind: "judging", delegations } });

  expect([...tests.values()].filter(({ outcome }) => outcome !== "passed")).toEqual([]);
  expect(tests.size).toBe(11);
});
