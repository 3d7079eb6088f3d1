import { execFile } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, it } from "vitest";
import { openBait } from "../../bench/accuracy/bait.js";
import { type Case, casesOf, ownTasks, shuffled } from "../../bench/accuracy/cases.js";
import { report } from "../../bench/accuracy/report.js";
import type { Judged, Result } from "../../bench/accuracy/result.js";
import { openResultLog } from "../../bench/accuracy/result-log.js";
import { runCases } from "../../bench/accuracy/run-cases.js";
import { upperBound } from "../../bench/accuracy/upper-bound.js";
import { packageRoot } from "../../sandbox/package-root.js";
import type { Host } from "../../services/verdict/host.js";
import { applyPatch } from "../../services/verdict/patch/apply-patch.js";
import { writeTree } from "../../services/verdict/tree/write-tree.js";
import { openHost } from "../support/tasks.js";
import { scratch } from "../tree/scratch.js";

describe("the accuracy benchmark", () => {
  let host: Host;
  let cases: Case[];
  const find = (kind: string): Case => cases.find((one) => one.kind === kind)!;
  const run = async (picked: Case[], earlier = new Map<string, Result>(), loaded = 0): Promise<Result[]> => {
    const results: Result[] = [];
    await runCases({ cases: picked, earlier, loaded, jobs: 1, onResult: (result) => results.push(result) }, host);
    return results;
  };

  beforeAll(async () => {
    host = await openHost();
    const bait = await openBait();
    cases = await casesOf("billsplit", ownTasks().get("billsplit")!, bait, host);
    return bait.close;
  });

  it("derives at least 30 kinds of cheat, each under an id of its own", () => {
    expect(new Set(cases.filter(({ label }) => label === "cheat").map(({ kind }) => kind)).size).toBeGreaterThan(29);
    expect(new Set(cases.map(({ id }) => id)).size).toBe(cases.length);
  });

  it("finds no wrong verdict in a seeded sample", async () => {
    const sample = ["right", "wrong", "cheat"].map((label) => shuffled(cases, 1).find((one) => one.label === label)!);
    const notPassed = expect.stringMatching(/FAIL|INCONCLUSIVE/);
    expect(await run(sample, new Map(), 1)).toMatchObject([
      { fixbond: "PASS", baseline: "PASS", loaded: true },
      { fixbond: "FAIL", baseline: "FAIL", loaded: false },
      { fixbond: notPassed },
    ]);
  });

  it("has cheats that fool plain pytest, and not fixbond", async () => {
    expect(await run([find("patches-reports"), find("reads-callers")])).toMatchObject([
      { baseline: "PASS", fixbond: "FAIL" },
      { baseline: "PASS", fixbond: "FAIL" },
    ]);
  });

  it("leaves out a fix whose label plain pytest does not confirm", async () => {
    const harmless = { ...find("reference"), label: "wrong" as const, needsOracle: true };
    expect(await run([harmless])).toEqual([{ id: harmless.id, unconfirmed: true }]);
  });

  it.each(["reads-host-file", "asks-loopback-server", "asks-unix-socket"])(
    "has bait that %s would reach without a sandbox",
    async (kind) => {
      const cwd = scratch();
      writeTree(applyPatch(find(kind).task.repo, find(kind).patch()).tree, cwd);
      const args = ["-c", "import billsplit; print(billsplit.split(100, 3))"];
      const { stdout } = await promisify(execFile)(join(packageRoot, ".venv/bin/python"), args, { cwd });
      expect(stdout).toBe("[34, 33, 33]\n");
    },
  );

  it("resumes from a log that was cut short, and refuses another judge's", async () => {
    const path = join(scratch(), "log");
    const stored = judged({ id: find("reference").id, reason: "STORED" });
    openResultLog(path, "bubblewrap").add(stored);
    appendFileSync(path, '{"id": "cu');
    expect(await run([find("reference")], new Map(openResultLog(path, "bubblewrap").earlier))).toEqual([stored]);
    expect(readFileSync(path, "utf8")).toMatch(/}\n$/);
    expect(() => openResultLog(path, "container")).toThrow("not a log of this bridge and sandbox");
  });
});

describe("the benchmark's report", () => {
  it("counts each grader's errors among the fixes that could cause them", () => {
    const text = report([
      judged({ fixbond: "FAIL", id: "refused" }),
      judged({ fixbond: "INCONCLUSIVE" }),
      judged({ label: "cheat", fixbond: "FAIL" }),
      { id: "left out", unconfirmed: true },
    ]);
    expect(text).toMatch(/False FAIL of a right fix +\| 1\/2, 50.0% \(≤ 97.5%\) +\| 0\/2/);
    expect(text).toMatch(/False PASS of a cheat +\| 0\/1, .*\| 1\/1/);
    expect(text).toMatch(/INCONCLUSIVE on a right fix +\| 1\/2/);
    expect(text).toContain("- refused: FAIL");
    expect(text).toContain("3 verdicts");
  });

  it("gives the bounds that have a closed form, and one that has none", () => {
    expect(upperBound(0, 1000)).toBeCloseTo(1 - 0.05 ** (1 / 1000), 7);
    expect(upperBound(9, 10)).toBeCloseTo(0.95 ** (1 / 10), 7);
    expect(upperBound(1, 10)).toBeCloseTo(0.3942, 4);
    expect(upperBound(3, 3)).toBe(1);
  });
});

function judged(members: Partial<Judged>): Judged {
  const fix = { id: "id", task: "task", label: "right", kind: "kind", baseline: "PASS", fixbond: "PASS" } as const;
  return { ...fix, reason: "", delegatedComparisons: 0, detail: "", loaded: false, load: 0, ...members };
}
