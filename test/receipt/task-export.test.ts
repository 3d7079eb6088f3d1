import { appendFileSync, cpSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { workspace } from "./workspace.js";

test("an exported task matches its receipt, even after the task was screened again", () => {
  const { folder, fixbond } = workspace();
  const json = (...args: string[]) => JSON.parse(fixbond([...args, "--json"]).stdout);
  cpSync(join(packageRoot, "examples/billsplit"), join(folder, "task"), { recursive: true });
  cpSync(join(folder, "task/reference.patch"), join(folder, "task/alternatives/same.patch"));
  writeFileSync(join(folder, "task/alternatives/.gitkeep"), "");
  expect(json("check", "task", "task/reference.patch", "--out", "receipt.json")).toMatchObject({ verdict: "PASS" });
  const { root } = json("keys", "root");
  const verify = (task: string) =>
    json("verify", "receipt.json", "--root", root, "--task", task, "--patch", "task/reference.patch");
  const exportTo = (out: string, ...args: string[]) => json("task", "export", "task", "--out", out, ...args);

  const { digest } = exportTo("first");
  expect(verify("first")).toMatchObject({ valid: true, statement: { predicate: { task: { digest } } } });
  expect(statSync(join(folder, "first/seal.json")).mode & 0o777).toBe(0o600);
  expect(exportTo("first").diagnostics).toMatchObject([{ code: "FOLDER_NOT_EMPTY" }]);

  exportTo("changed");
  appendFileSync(join(folder, "changed/alternatives/same.patch"), "\n");
  expect(verify("changed")).toMatchObject({ code: "TASK_MISMATCH", message: expect.stringContaining("alternatives/") });

  fixbond(["screen", "task", "--again"]);
  exportTo("second");
  exportTo("earlier", "--digest", digest);
  expect([verify("second"), verify("earlier")]).toMatchObject([{ code: "TASK_MISMATCH" }, { valid: true }]);

  appendFileSync(join(folder, "task/bug.md"), "More.\n");
  expect(exportTo("edited", "--digest", digest).diagnostics).toMatchObject([{ code: "TASK_MISMATCH" }]);
  expect(exportTo("unknown", "--digest", "0".repeat(64)).diagnostics).toMatchObject([{ code: "SEAL_NOT_FOUND" }]);
});
