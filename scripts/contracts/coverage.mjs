import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { forge } from "./forge.mjs";

/** Measures contracts/src, and returns its number of branches and each place that no test reaches. */
export function coverage(project) {
  const folder = mkdtempSync(join(tmpdir(), "fixbond-coverage-"));
  try {
    const report = join(folder, "lcov.info");
    // Without the invariant tests, so that no branch counts as covered by luck alone.
    const skipped = ["--skip", "Invariants.t.sol", "Handler.sol", "--fuzz-runs=8"];
    const { succeeded, output } = forge(project, ["coverage", "--report=lcov", `--report-file=${report}`, ...skipped]);
    return succeeded ? summarise(readFileSync(report, "utf8")) : { branches: 0, gaps: [output] };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function summarise(lcov) {
  const gaps = [];
  let branches = 0;
  for (const record of lcov.split("end_of_record")) {
    const file = /^SF:(contracts\/src\/.+)$/m.exec(record)?.[1];
    if (file === undefined) continue;
    for (const [, kind, line, hits] of record.matchAll(/^(DA|BRDA):(\d+),(?:.*,)?(.+)$/gm)) {
      if (kind === "BRDA") branches += 1;
      if (!(Number(hits) > 0)) gaps.push(`${file}:${line}: no test reaches this ${kind === "DA" ? "line" : "branch"}`);
    }
  }
  return { branches, gaps: branches === 0 ? ["The coverage report has no branch of contracts/src."] : gaps };
}
