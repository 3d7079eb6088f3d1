import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { type Files, treeOf } from "./tree-of.js";

/** A folder that lasts for the current test. It is filled without any check, so it can hold what must be refused. */
export function scratch(files: Files = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "fixbond-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, { kind, content }] of treeOf(files)) {
    const place = join(folder, path);
    mkdirSync(dirname(place), { recursive: true });
    if (kind === "link") symlinkSync(content, place);
    else writeFileSync(place, content, { mode: kind === "executable" ? 0o755 : 0o644 });
  }
  return folder;
}
