import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Summary } from "../../services/grading/summary.js";
import { examplePatch, fixbond } from "../support/command.js";
import { BILLSPLIT } from "../support/tasks.js";
import { scratch } from "../tree/scratch.js";

const RIGHT = readFileSync(examplePatch("right-rewritten"), "utf8");
const WRONG = readFileSync(examplePatch("wrong-regression"), "utf8");

/** A working folder with `tasks/ID` for each id. They are all the same task, so one screening serves. */
function workplace(...ids: string[]) {
  const cwd = scratch();
  for (const id of ids) {
    cpSync(BILLSPLIT, join(cwd, "tasks", id), { recursive: true });
    writeFileSync(join(cwd, "tasks", id, "task.yaml"), "title: Splitting a bill\nruns: 2\n");
  }
  const write = (...rows: [id: string, patch: string | null, model?: string][]): void => {
    const json = rows.map(([instance_id, model_patch, model_name_or_path = "m"]) =>
      JSON.stringify({ instance_id, model_name_or_path, model_patch }),
    );
    writeFileSync(join(cwd, "preds.jsonl"), `${json.join("\n")}\n`);
  };
  const grade = async () => {
    const ended = await fixbond(["grade", "tasks", "preds.jsonl", "--json"], { cwd });
    return { ...ended, summary: JSON.parse(ended.stdout) as Summary };
  };
  return { cwd, out: join(cwd, "preds.grades"), write, grade };
}

/** Leaves the task with a reference that does not apply, which screening finds without a run. */
function spoil(cwd: string, id: string): void {
  writeFileSync(join(cwd, "tasks", id, "reference.patch"), "no patch");
}

describe("fixbond grade", () => {
  it("sorts a mixed file into SWE-bench's lists, with a receipt for each verdict", async () => {
    const { cwd, out, write, grade } = workplace("right", "wrong", "empty", "prose", "spoilt", "unasked");
    spoil(cwd, "spoilt");
    write(["right", RIGHT], ["wrong", WRONG], ["empty", null], ["prose", "Done!"], ["spoilt", RIGHT], ["other", RIGHT]);
    appendFileSync(join(cwd, "preds.jsonl"), '{"instance_id": "cut');
    const { status, summary, stderr } = await grade();

    expect([status, summary]).toMatchObject([
      2,
      {
        total_instances: 6,
        submitted_instances: 6,
        completed_instances: 3,
        resolved_ids: ["right"],
        unresolved_ids: ["wrong"],
        empty_patch_ids: ["empty"],
        error_ids: ["other", "prose"],
        inconclusive_ids: ["spoilt"],
        incomplete_ids: ["unasked"],
        diagnostics: [{ code: "PREDICTION_INVALID", message: expect.stringContaining("line 7") }],
      },
    ]);
    expect(JSON.parse(readFileSync(join(out, "summary.json"), "utf8"))).toEqual(summary);
    expect(stderr).toMatch(/^\[\d\/6\] prose \(m\): error: .*\[PATCH_NOT_A_DIFF\]$/m);
    expect(readdirSync(join(out, "receipts/m"))).toEqual(["right", "spoilt", "wrong"]);
    expect(readFileSync(join(out, "receipts/m/wrong/failures.json"), "utf8")).toContain("test_format");

    const root = (await fixbond(["keys", "root"])).stdout.trim();
    const verify = ["verify", "receipt.json", "--root", root, "--patch", "patch.diff", "--expect", "PASS"];
    expect((await fixbond(verify, { cwd: join(out, "receipts/m/right") })).status).toBe(0);
  });

  it("resumes after SIGKILL, and judges again where the patch, the task or the receipt changed", async () => {
    const { cwd, out, write, grade } = workplace("a", "b");
    const receipt = (id: string): string => join(out, "receipts/m", id, "receipt.json");
    write(["a", RIGHT], ["b", RIGHT]);
    const killed = await fixbond(["grade", "tasks", "preds.jsonl", "--jobs", "1"], {
      cwd,
      onStderr: (soFar, child) => void (soFar.includes("[1/2]") && child.kill("SIGKILL")),
    });
    const first = readFileSync(receipt("a"), "utf8");
    expect(killed.signal).toBe("SIGKILL");

    expect(await grade()).toMatchObject({
      status: 0,
      summary: { resolved_ids: ["a", "b"], results: [{ resumed: true }, {}] },
    });
    expect(readFileSync(receipt("a"), "utf8")).toBe(first);

    write(["a", WRONG], ["b", RIGHT]);
    spoil(cwd, "b");
    expect((await grade()).summary.results).toMatchObject([
      { status: "unresolved", resumed: false },
      { status: "inconclusive", resumed: false },
    ]);

    write(["a", ""], ["b", RIGHT]);
    writeFileSync(receipt("b"), first);
    expect((await grade()).summary.results).toMatchObject([
      { status: "empty_patch" },
      { status: "inconclusive", resumed: false },
    ]);
    expect(existsSync(dirname(receipt("a")))).toBe(false);
  });

  it("reports on each model, and keeps hostile names out of paths and off the terminal", async () => {
    const { cwd, out, write } = workplace("a");
    spoil(cwd, "a");
    write(["a", RIGHT, "../../up"], ["../tasks/a", RIGHT, "../../up"], ["a", RIGHT, "\u001b[2J\u009b\n[9/9] forged"]);
    const { stdout, stderr } = await fixbond(["grade", "tasks", "preds.jsonl"], { cwd });
    expect(stdout + stderr).not.toMatch(/(?!\n)\p{Cc}|^\[9\/9/mu);
    expect(readdirSync(cwd)).toEqual(["preds.grades", "preds.jsonl", "tasks"]);
    expect(readdirSync(join(out, "receipts"))).toHaveLength(2);
    const summary = JSON.parse(readFileSync(join(out, "summary.json"), "utf8")) as Summary;
    expect([summary.resolved_ids, summary.models]).toMatchObject([
      undefined,
      [
        { inconclusive_ids: ["a"], error_ids: [] },
        { inconclusive_ids: ["a"], error_ids: ["../tasks/a"] },
      ],
    ]);
  });

  it("refuses a single task, and a summary that is not its own", async () => {
    const { cwd, write } = workplace("a");
    write(["a", null]);
    writeFileSync(join(cwd, "summary.json"), "mine");
    const single = await fixbond(["grade", "tasks/a", "preds.jsonl"], { cwd });
    const foreign = await fixbond(["grade", "tasks", "preds.jsonl", "--out", "."], { cwd });
    expect([single, foreign]).toMatchObject([
      { status: 3, stderr: expect.stringContaining("is a single task") },
      { status: 3, stderr: expect.stringContaining("OUT_UNWRITABLE") },
    ]);
    expect(readFileSync(join(cwd, "summary.json"), "utf8")).toBe("mine");
  });
});
