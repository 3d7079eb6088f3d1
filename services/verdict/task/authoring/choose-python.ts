import { OLDEST_MINOR } from "../../../../sandbox/environment/find-interpreter.js";
import type { Diagnostic } from "../../diagnostic.js";
import type { Tree } from "../../tree/tree.js";
import { readPackaging } from "../packaging.js";
import { stringAt, stringsOf } from "../project-files.js";
import { poetryVersions } from "./poetry-requirement.js";

/** The `python` setting, if the host's default does not suit the project. `installed` gives the default first. */
export async function choosePython(
  tree: Tree,
  installed: AsyncIterable<{ version: string }> | Iterable<{ version: string }>,
): Promise<{ python?: string; notes: Diagnostic[] }> {
  const { pyproject, setupCfg, setupPy } = readPackaging(tree);
  const wanted =
    stringAt(pyproject, "project.requires-python") ??
    stringsOf(setupPy.get("python_requires"))[0] ??
    setupCfg.get("options")?.get("python_requires") ??
    poetryVersions(stringAt(pyproject, "tool.poetry.dependencies.python") ?? "");
  if (wanted === "") return { notes: [] };

  let isDefault = true;
  for await (const { version } of installed) {
    if (satisfies(version, wanted))
      return { ...(!isDefault && { python: version.split(".", 2).join(".") }), notes: [] };
    isDefault = false;
  }
  const minors = Array.from({ length: 30 }, (_, index) => `3.${OLDEST_MINOR + index}`);
  const python = minors.find((minor) => satisfies(`${minor}.99`, wanted));
  const hint = python
    ? `Install it, for example with \`uv python install ${python}\`.`
    : `fixbond needs Python 3.${OLDEST_MINOR} or newer. Screening will show whether the project runs on it.`;
  const message = `The project asks for Python ${wanted}, and this host has none that fits.`;
  return { ...(python && { python }), notes: [{ code: "PYTHON_UNSUITED", severity: "warning", message, hint }] };
}

/** PEP 440, for final releases. */
function satisfies(version: string, specifiers: string): boolean {
  const have = version.split(".").map((part) => parseInt(part));
  return [...specifiers.matchAll(/([<>=!~]=?)=? *(\d+(?:\.\d+)*)(\.\*)?/g)].every(([, operator, bound = "", star]) => {
    const want = bound.split(".").map(Number);
    const order = (length: number): number =>
      have
        .slice(0, length)
        .map((part, index) => part - (want[index] ?? 0))
        .find((difference) => difference !== 0) ?? 0;
    // `==3.11` is nearly always meant as `==3.11.*`.
    if (operator === "==" || operator === "!=")
      return (order(star || operator === "==" ? want.length : 3) === 0) === (operator === "==");
    if (operator === "~=") return order(3) >= 0 && order(want.length - 1) === 0;
    return order(3) === 0 ? operator?.endsWith("=") : order(3) > 0 === operator?.startsWith(">");
  });
}
