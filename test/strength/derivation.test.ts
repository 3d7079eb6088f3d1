import { spawnSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { buildEnvironment } from "../../sandbox/environment/build-environment.js";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import { packageRoot } from "../../sandbox/package-root.js";
import { applyPatch } from "../../services/verdict/patch/apply-patch.js";
import { deriveFixes } from "../../services/verdict/strength/derive-fixes.js";
import { makeTextPatch } from "../../services/verdict/task/authoring/make-patch.js";
import { treeDigest } from "../../services/verdict/tree/tree.js";
import { ALL_TESTS } from "../support/slow.js";
import { openHost, taskOf, withFiles } from "../support/tasks.js";

const { expression } = fc.letrec<{ expression: string }>((tie) => ({
  expression: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom("a", "b", "0", "True", "'é'.upper()", "f'{a + 1}'"),
    fc
      .tuple(
        fc.constantFrom(
          "(X)+(Y)",
          "(X) < (Y)",
          "(X)and(Y)",
          "max(X, Y)",
          "-abs(X) * (Y)",
          "(X)if a else(Y)",
          "(X\n  or Y)",
        ),
        tie("expression"),
        tie("expression"),
      )
      .map(([form, x, y]) => form.replace("X", `(${x})`).replace("Y", `(${y})`)),
  ),
}));
const statement = fc
  .tuple(
    fc.constantFrom(
      "a = X",
      "a += X; b.c = 1",
      "if(X):\n        return(a)",
      "while X: break",
      "b: int = X  # é",
      "print(a, X)",
    ),
    expression,
  )
  .map(([form, x]) => `    ${form.replace("X", x)}\n`);
const body = fc.array(statement, { minLength: 1, maxLength: 2 }).map((lines) => lines.join(""));
const saved = fc.constantFrom<(text: string) => Buffer>(
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n").trimEnd()}`),
  (text) => Buffer.from(`# coding: latin-1\n\f\n${text}`, "latin1"),
);
const moduleOf = (bodies: string[]) =>
  bodies.map((text, at) => `def f${at}(a, b):\n    """É."""\n${text}`).join("\n\n");

/** Each module's syntax tree, as the host's own Python sees it. */
function syntaxOf(modules: Buffer[]): string[] {
  const script = join(packageRoot, "test/strength/dump_syntax.py");
  const input = modules.map((content) => content.toString("hex")).join("\n");
  const { stdout, stderr, status } = spawnSync("python3", [script], { input, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return stdout.trim().split("\n");
}

it("derives fixes that compile, differ from the reference and the base, and apply as patches", async () => {
  const host = await openHost();
  const task = taskOf({ repo: {}, hidden: {} });
  const environment = await buildEnvironment({
    ...host,
    lock: await resolveEnvironment({ ...host, ...task.settings }),
  });
  const calls = [{ path: "m.py", function: "f0", condition: "str(a) == '1'", result: null, before: 0 }];
  const kinds = new Set<string>();

  const property = fc.asyncProperty(fc.tuple(body, body), fc.tuple(body, body), saved, async (old, fixed, save) => {
    const [base, reference] = [old, fixed].map((bodies) => withFiles(new Map(), { "m.py": save(moduleOf(bodies)) }));
    const study = {
      task: { ...task, repo: base },
      reference,
      edited: { base, reference },
      report: "f1",
      workplace: { ...host, environment },
    };
    const { fixes, isWhole } = await deriveFixes(study, { change: "one example", calls }, {});
    expect(isWhole).toBe(true);
    const [before, after, ...derived] = syntaxOf(
      [base, reference, ...fixes.map(({ tree }) => tree)].map((tree) => tree.get("m.py")!.content),
    );
    expect(derived.filter((syntax) => syntax === before || syntax === after)).toEqual([]);
    for (const { kind, tree } of fixes.filter((_, at) => at < 4 || at % 8 === 0)) {
      kinds.add(kind);
      expect(treeDigest(applyPatch(base, Buffer.from(makeTextPatch(base, tree))).tree)).toBe(treeDigest(tree));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: ALL_TESTS ? 30 : 4 });
  expect([...kinds].sort()).toEqual(["hunk", "mutation", "special-case", "unreached"]);
});
