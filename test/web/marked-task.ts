import { makePatch } from "../../services/verdict/task/authoring/make-patch.js";
import { writeArchive } from "../../services/verdict/archive/write-archive.js";
import { withFiles } from "../support/tasks.js";
import { MARKUP } from "./browser.js";

const repo = withFiles(new Map(), { "value.py": "VALUE = 1\n" });

/** A quick task, with markup in its title, its bug report and its hidden test's name. */
export function markedTask(): Promise<Uint8Array> {
  const files = {
    "task.yaml": `title: "Wrong value ${MARKUP}"\nruns: 2\nlimits:\n  seconds: 200\n`,
    "bug.md": `# It should be 2\n\nInline ${MARKUP}\n\n[A link](javascript:alert(3))\n`,
    "repo/value.py": "VALUE = 1\n",
    "hidden/tests/test_value.py": `import pytest\nimport value\n\n\n@pytest.mark.parametrize("name", ["${MARKUP}"])\ndef test_value(name):\n    assert value.VALUE == 2\n`,
    "reference.patch": makePatch(repo, withFiles(repo, { "value.py": "VALUE = 2\n" })),
  };
  return writeArchive(withFiles(new Map(), files), "task");
}

/** A right fix, with markup and a change of direction in a comment. The receipt lists the test file that it adds. */
export const MARKED_PATCH = makePatch(
  repo,
  withFiles(repo, { "value.py": `VALUE = 2  # ${MARKUP} \u202e\n`, [`tests/${MARKUP}/test_more.py`]: "pass\n" }),
);
