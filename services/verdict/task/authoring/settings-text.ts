import { stringify } from "yaml";
import type { TaskSettings } from "../task.js";

type Chosen = Pick<TaskSettings, "title"> &
  Partial<Pick<TaskSettings, "python" | "requirements" | "exclude" | "inputs">>;

const OPTIONAL = [
  ["python", "Python version. Left out, the host's default.", "3.12"],
  ["requirements", "Packages that the code and the tests need, besides pytest.", ["attrs>=23"]],
  ["repo_tests", "Where the repo's own tests are. Left out, pytest finds them.", ["tests"]],
  ["runs", "How many times every test is run.", 3],
  ["limits", "For one run. Left out, they are derived from the reference.", { seconds: 60, memory_mb: 1024 }],
  ["exclude", "Tests to leave out. Agents do not see this.", ["tests/test_slow.py::test_download"]],
  ["inputs", "Files in hidden/ that the code under test may read.", ["tests/data"]],
] as const;

/** A task.yaml with the chosen settings, and the others as examples in comments. */
export function settingsText(chosen: Chosen): Buffer {
  const values = new Map<string, unknown>(Object.entries(chosen));
  const yaml = (key: string, value: unknown): string => stringify({ [key]: value }, { lineWidth: 0 });
  const sections = OPTIONAL.map(([key, meaning, example]) => {
    const value = values.get(key);
    const isSet = Array.isArray(value) ? value.length > 0 : value !== undefined;
    return `# ${meaning}\n${isSet ? yaml(key, value) : yaml(key, example).replace(/^(?=.)/gm, "# ")}`;
  });
  return Buffer.from([yaml("title", chosen.title), ...sections].join("\n"));
}

/** Any text, cut down to what `title` may be. */
export function asTitle(text: string): string {
  return [...text.replace(/[\s\p{Cc}]+/gu, " ").trim()].slice(0, 200).join("") || "Untitled bug";
}
