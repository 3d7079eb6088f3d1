import { writeArchive } from "../../services/verdict/archive/write-archive.js";
import { makePatch } from "../../services/verdict/task/authoring/make-patch.js";
import { under } from "../../services/verdict/tree/subtree.js";
import type { Tree } from "../../services/verdict/tree/tree.js";
import { type Files, withFiles } from "../support/tasks.js";
import { marker } from "./markers.js";
import type { Audience, Plot } from "./plots.js";

const tree = (files: Files): Tree => withFiles(new Map(), files);

/** Python for a marker that is in no source file, and exists only while the code runs. */
const atRunTime = (name: string): string => `"${[...marker(name)].reverse().join("")}"[::-1]`;

export function repoOf(audience: Audience): Tree {
  return tree({ "words.py": `# ${marker(`${audience}_code`)}\ndef shout(word):\n    return word\n` });
}

export function taskArchive(audience: Audience, moreSettings = ""): Promise<Uint8Array> {
  const repo = repoOf(audience);
  const fixed = withFiles(repo, {
    "words.py": `def shout(word):\n    return word.upper()  # ${marker("hidden_reference")}\n`,
  });
  const knownFix = (result: string, name: string): Buffer =>
    Buffer.from(makePatch(repo, tree({ "words.py": `def shout(word):\n    return ${result}  # ${marker(name)}\n` })));
  const hiddenTests = `import words


def test_${marker("hidden_name")}():
    # ${marker("hidden_body")}
    word = "${marker("hidden_input")}"
    assert words.shout(word) == word.upper(), "${marker("hidden_message")}"


def test_${marker("hidden_excluded")}():
    assert False
`;
  const settings = `# ${marker("hidden_comment")}
title: ${marker(`${audience}_title`)}
runs: 2
limits:
  seconds: 200
exclude:
  - test_${marker("hidden_excluded")}
${moreSettings}`;
  const files = tree({
    "task.yaml": settings,
    "bug.md": `It does not shout. ${marker(`${audience}_report`)}\n`,
    "reference.patch": Buffer.from(makePatch(repo, fixed)),
    ...(audience === "public" && {
      [`alternatives/${marker("hidden_fixname")}.patch`]: knownFix("word.upper()", "hidden_alternative"),
      "wrong/lower.patch": knownFix("word.lower()", "hidden_wrong"),
    }),
    [`hidden/tests/test_${marker("hidden_file")}.py`]: hiddenTests,
  });
  return writeArchive(new Map([...files, ...under("repo", repo)]), "task");
}

/** Each patch echoes its input wherever it can, adds a module, and adds a test, which is set aside. */
export function patchOf({ name, audience, verdict }: Plot): Uint8Array {
  const ending = {
    PASS: "return word.upper()",
    FAIL: `raise ValueError(${atRunTime(`${name}_exception`)} + " " + word)`,
    // The judge does not let a stranger's object say that it is equal.
    INCONCLUSIVE: 'return type("Same", (), {"__eq__": lambda *_: True, "__repr__": lambda _: word})()',
  }[verdict];
  const source = `import sys


def shout(word):
    # ${marker(`${name}_content`)}
    for stream in sys.stdout, sys.stderr:
        print(word, ${atRunTime(`${name}_output`)}, file=stream)
    ${ending}
`;
  const repo = repoOf(audience);
  const added = {
    [`${marker(`${name}_path`)}.py`]: "NEW = 1\n",
    [`tests/test_${marker(`${name}_aside`)}.py`]: "OWN = 1\n",
  };
  return makePatch(repo, withFiles(repo, { "words.py": source, ...added }));
}
