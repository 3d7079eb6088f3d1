import type { Diagnostic } from "../../verdict/diagnostic.js";
import type { Tried } from "../../verdict/task/try-candidate.js";
import { describeFailures, listed } from "../check/describe-check.js";
import { counted } from "../check/describe-seal.js";
import { diagnosticLines } from "../output.js";

interface TryReport extends Tried {
  readonly changed: readonly string[];
  readonly setAside: readonly string[];
  readonly ignored: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

export function describeTry(report: TryReport): string[] {
  const lists = [
    ["Changed", report.changed],
    ["Set aside, because tests come from the task", report.setAside],
    ["Left out by .gitignore", report.ignored],
    ["Failed on the base, and pass now", report.fixed],
    ["Fail on the base too", report.stillFailing],
    ["Not counted, because they are unsteady on the base", report.unsteady],
  ] as const;
  const notes = [
    ...(report.changed.length === 0 ? ["The patch changes only tests, so it cannot fix the bug."] : []),
    ...lists.flatMap(([title, items]) => (items.length > 0 ? [`${title}: ${listed(items)}`] : [])),
    ...report.diagnostics.flatMap(diagnosticLines),
    "The hidden tests were not run, so this does not show that the bug is fixed.",
  ];
  const sections = [...describeFailures(report.broken, 1), notes].filter((lines) => lines.length > 0);
  return [headline(report), ...sections.flatMap((lines) => ["", ...lines])];
}

function headline({ expected, passed, broken }: Tried): string {
  const tests = counted(expected, "public test");
  const count = broken.filter(({ test }) => test !== null).length;
  if (count > 0) return `The patch broke ${count} of ${tests}.`;
  if (broken.length > 0) return "With the patch, the run of the public tests did not end well.";
  if (expected === 0) return "The patch applies. No public test passes on the base, so none could break.";
  return `The patch broke nothing: ${passed} of ${tests} passed.`;
}
