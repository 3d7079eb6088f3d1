import { applyPatch } from "../../services/verdict/patch/apply-patch.js";
import { type Files, shown, treeOf } from "../tree/tree-of.js";

export const MONEY = `"""Money."""


def split(total, people):
    if people < 1:
        raise ValueError("nobody")

    return [total // people] * people


def double(cents):
    return cents * 2
`;

export const BASE: Files = { "pkg/__init__.py": "", "pkg/money.py": MONEY, "README.md": "# Money\n" };
export const FIXED_MONEY = MONEY.replace(
  "    return [total // people] * people",
  "    # même\n    return shares(total)",
);
export const FIXED: Files = { ...BASE, "pkg/money.py": FIXED_MONEY };

export const HEADER = "--- a/pkg/money.py\n+++ b/pkg/money.py\n";
export const HUNK = [
  "@@ -5,7 +5,8 @@ def split(total, people):",
  "     if people < 1:",
  '         raise ValueError("nobody")',
  " ",
  "-    return [total // people] * people",
  "+    # même",
  "+    return shares(total)",
  " ",
  " ",
  " def double(cents):",
  "",
].join("\n");
export const PATCH = `diff --git a/pkg/money.py b/pkg/money.py\n${HEADER}${HUNK}`;

export function creation(path: string, lines: readonly string[], count = lines.length): string {
  return `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${count} @@\n${lines.map((line) => `+${line}\n`).join("")}`;
}

export function newLink(path: string, target: string): string {
  const header = `diff --git a/${path} b/${path}\nnew file mode 120000\n`;
  return `${header}${creation(path, [target])}\\ No newline at end of file\n`;
}

/** The files after a patch, and the codes of its repairs without their common prefix. */
export function apply(
  patch: string | Buffer,
  base: Files = BASE,
): { files: Record<string, string>; repairs: string[] } {
  const { tree, repairs } = applyPatch(treeOf(base), Buffer.from(patch));
  return { files: shown(tree), repairs: repairs.map(({ code }) => code.replace("PATCH_", "")).sort() };
}

export function filesOf(files: Files): Record<string, string> {
  return shown(treeOf(files));
}
