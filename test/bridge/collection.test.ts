import { expect, it } from "vitest";
import { LIMITS, runnerFor, taskOf } from "../support/tasks.js";

const TEST = "def test_it():\n    pass\n";

it.each(["pytest>=8,<9", "pytest>=8,<10"])("%s finds a repo's tests beside a hidden file", async (pin) => {
  const task = taskOf({
    repo: { "tests/test_a.py": TEST, "tests/inner/test_b.py": TEST },
    hidden: { "tests/test_hidden.py": TEST },
    settings: { requirements: [pin] },
  });
  const runner = await runnerFor(task);
  const files = ["tests/inner/test_b.py", "tests/test_a.py", "tests/test_hidden.py"];
  for (const only of [undefined, files]) {
    const mode = { kind: "recording", stopChattyTests: false } as const;
    const { tests } = await runner.run({ code: task.repo, mode, only, limits: LIMITS });
    expect([...tests.values()].map(({ id, outcome }) => `${id} ${outcome}`).sort()).toEqual(
      files.map((file) => `${file}::test_it passed`),
    );
  }
});
