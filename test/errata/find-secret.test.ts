import fc from "fast-check";
import { expect, test } from "vitest";
import { findSecret } from "../../services/gate/errata/find-secret.js";
import type { SealedTask } from "../../services/gate/tasks/interfaces.js";
import { withFiles } from "../support/tasks.js";

const OWN_TEST = "def test_even():\n    assert split(100, 2) == [50, 50]\n";
const HIDDEN_LINE = 'assert split(1001, 3, "token4711") == [334, 334, 333]';
const sealed = {
  seal: {
    tests: { hidden: ["tests/test_split.py::TestOddCents::test_remainder_goes_first[a::b]", "x/tests.py::test"] },
  },
  task: {
    settings: { title: "Cents are lost" },
    bugReport: Buffer.from("split(10, 3) gives [3, 3, 3]."),
    repo: withFiles(new Map(), { "pkg/split.py": "def split(total, ways):\n", "tests/test_split.py": OWN_TEST }),
    hidden: withFiles(new Map(), {
      "tests/test_split.py": `${OWN_TEST}    ${HIDDEN_LINE}\n    assert split(10, 3) != [3, 3, 3]\n`,
      "tests/data/ledger.csv": "",
    }),
    alternatives: withFiles(new Map(), { "a.patch": "+    return spread_evenly(total)\n" }),
    reference: Buffer.from(
      "\ufeff--- a/pkg/split.py\r\n+++ b/pkg/split.py\r\n def split(total, ways):\r\n+    share, rest = divmod(\r\n+        total, ways)\r\n",
      "utf16le",
    ),
  },
} as unknown as SealedTask;

test.each([
  ["name", "test_remainder_goes_first was flaky."],
  ["name", "The TEST Remainder-goes-first failed."],
  ["name", "ｔｅｓｔ_remainder_go\u200bes_first"],
  ["name", "See TestOddCents."],
  ["name", "It is in test_split.py."],
  ["name", "It reads ledger.csv."],
  ["quote", "It expects [334,334,333]."],
  ["quote", "It calls split( 1001, 3 )."],
  ["quote", "It passes “token4711”."],
  ["quote", "The fix is divmod(total, ways)."],
  ["quote", "Another fix adds spread_evenly."],
  [undefined, "One hidden test was flaky, and the tests of the split were weak."],
  [undefined, "As the report says, split(10, 3) gives [3, 3, 3]."],
  [undefined, "It broke split(100, 2) == [50, 50], in def split(total, ways) of pkg/split.py."],
])("%s: %s", (expected, text) => {
  expect(findSecret(text, sealed)).toBe(expected);
});

test("a hidden line is found within any text, however it is spaced", () => {
  const spacing = fc.constantFrom(" ", "  ", "\n", "\u00a0");
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), spacing, fc.string({ unit: "binary" }), (before, space, after) => {
      expect(findSecret(`${before} ${HIDDEN_LINE.replaceAll(" ", space)} ${after}`, sealed)).toBeDefined();
    }),
    { seed: 1 },
  );
});
