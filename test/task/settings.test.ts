import { describe, expect, it } from "vitest";
import { parseSettings } from "../../services/verdict/task/parse-settings.js";
import { requirementName } from "../../services/verdict/task/requirement.js";
import { refusalOf } from "../tree/refusal-of.js";

const FULL = `title: Prices lose a €
python: 3.10
requirements: ["attrs>=23", freezegun]
repo_tests: ./tests/
runs: "5"
limits:
  seconds: 10
  memory_mb: 1024
exclude: tests/test_a.py::test_b[1]
inputs:
  - tests\\data
`;

describe("task.yaml", () => {
  it.each([
    ["UTF-8", Buffer.from(FULL)],
    ["a BOM and CRLF", Buffer.from(`\ufeff${FULL.replaceAll("\n", "\r\n")}`)],
    ["UTF-16", Buffer.from(`\ufeff${FULL}`, "utf16le")],
    ["UTF-16BE with no BOM", Buffer.from(FULL, "utf16le").swap16()],
  ])("is read from %s", (_, bytes) => {
    expect(parseSettings(bytes)).toEqual({
      title: "Prices lose a €",
      python: "3.10",
      requirements: ["attrs>=23", "freezegun"],
      repoTests: ["tests"],
      runs: 5,
      limits: { seconds: 10, memoryMb: 1024 },
      exclude: ["tests/test_a.py::test_b[1]"],
      inputs: ["tests/data"],
    });
  });

  it("needs only a title, and reads an empty setting as one left out", () => {
    const defaults = { title: "404", requirements: [], runs: 3, limits: {}, exclude: [], inputs: [] };
    expect(
      parseSettings(Buffer.from("title: 404\nrequirements:\nlimits:\n  seconds: ~\npython: null\n")),
    ).toStrictEqual(defaults);
  });

  it.each([
    ["requirments: [a]", 2, 'Did you mean "requirements"?'],
    ["repoTests: [a]", 2, 'Did you mean "repo_tests"?'],
    ["timeout: 5", 2, 'Did you mean "seconds", indented under "limits:"?'],
    ["limits:\n  seconds: 5\n  memory: 5", 4, 'Did you mean "memory_mb"?'],
    ["colour: red", 2, "The settings here are title, python"],
    ["__proto__: x", 2, "there is no setting"],
    ["limits:\n  seconds: 1.5", 3, "limits.seconds must be a whole number from 1 to 3600"],
    ["limits:\n  memory_mb: 1GB", 3, 'without a unit (found "1GB")'],
    ["limits: 10", 2, "must hold seconds and memory_mb"],
    ["runs: 1", 2, "from 2 to 20"],
    ["python: 2.7", 2, "a version such as 3.11"],
    ["requirements:\n  - attrs\n  - ./local", 4, "no URL, path or option"],
    ["repo_tests: [../x]", 2, "relative path"],
    ["exclude:\n  a: b", 3, "must be a list"],
    ["title: again", 2, "unique"],
    ["limits:\n\tseconds: 5", 3, "Indent with spaces"],
    ["runs:\u00a03\npython: 3.12", 2, "no-break space"],
    ["```", 2, "Markdown fence"],
    ["exclude: *slow", 2, "alias"],
    ["---\nruns: 3", 2, "second document"],
  ])("refuses %j at its line", (text, line, words) => {
    const { code, message, hint } = refusalOf(() => parseSettings(Buffer.from(`title: A bug\n${text}\n`)));
    expect(code).toBe("TASK_SETTINGS_INVALID");
    expect(message).toContain(`line ${line}:`);
    expect(`${message} ${hint}`).toContain(words);
  });

  it.each([
    ["", "title is missing"],
    ["- a list", "`name: value`"],
    ["titel: x", 'no setting "titel"'],
    ["title: caf\xe9", "neither UTF-8 nor UTF-16"],
  ])("refuses %j", (text, words) => {
    expect(refusalOf(() => parseSettings(Buffer.from(text, "latin1"))).message).toContain(words);
  });
});

describe("a requirement", () => {
  it.each([
    "Zope.Interface",
    "zope_interface[test, docs] >=5.0, !=5.1.*, <7",
    "zope-interface (==6.0rc1)",
    `zope-interface~=6.1; python_version < "3.12" and (os_name == 'posix' or "x" not in sys_platform)`,
  ])("may be %s", (text) => expect(requirementName(text)).toBe("zope-interface"));

  it.each([
    "",
    "a b",
    "a @ https://example.com/a.whl",
    "git+https://example.com/a",
    "-r more.txt",
    "a --hash=sha256:00",
    "a\n--index-url x",
    ".",
    "a.whl",
    "a-1.0.tar.gz",
    "a=1",
    "a; --pre",
    'a; os_name == "${NAME}"',
  ])("may not be %j", (text) => expect(requirementName(text)).toBeUndefined());
});
