import { parse } from "node:path";
import { openSandbox } from "../../../sandbox/open-sandbox.js";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import type { Grade } from "../../grading/grade.js";
import { gradeBatch } from "../../grading/grade-batch.js";
import { GradeFolder } from "../../grading/grade-folder.js";
import { listTasks } from "../../grading/list-tasks.js";
import { readPredictions } from "../../grading/predictions/read-predictions.js";
import { standingOf } from "../../grading/summary.js";
import { strengthBudget } from "../../verdict/strength/budget.js";
import { openHome } from "../home.js";
import { withInterrupt } from "../interrupt.js";
import { printJson, printLines } from "../output.js";
import { describeGrade, describeRows, describeSummary } from "./describe-grades.js";
import { ProgressBar } from "./progress-bar.js";

export interface GradeOptions {
  readonly sandbox: SandboxName;
  readonly out?: string;
  readonly jobs?: number;
  readonly json?: true;
}

const STATUS = { settled: 0, open: 2, faulty: 4 } as const;

/** Runs `fixbond grade`, and returns its exit status. */
export async function grade(tasksFolder: string, file: string, options: GradeOptions): Promise<number> {
  const strengthSeconds = strengthBudget();
  const tasks = listTasks(tasksFolder);
  const read = await readPredictions(file);
  const folder = new GradeFolder(options.out ?? `${file === "-" ? "predictions" : parse(file).name}.grades`);
  printLines(describeRows(read.diagnostics), process.stderr);

  const summary = await withInterrupt(async (signal) => {
    const home = openHome();
    const sandbox = await openSandbox(options.sandbox, home);
    const bar = new ProgressBar(read.predictions.length);
    const onGrade = (one: Grade): void =>
      bar.advance(describeGrade(one), {
        tally: one.status.replace("_", " "),
        worked: "resumed" in one && !one.resumed,
      });
    // The steps of patches that run side by side would only garble one another.
    const progress = { step: () => undefined, count: () => undefined };
    try {
      return await gradeBatch(
        { ...read, tasks, folder, jobs: options.jobs, onGrade },
        { home, sandbox, progress, signal, strengthSeconds },
      );
    } finally {
      bar.close();
      if (signal.aborted) printLines(["Interrupted. The same command resumes."], process.stderr);
    }
  });

  if (options.json) printJson(summary);
  else printLines([...describeSummary(summary), "", `Summary: ${folder.summaryPath}`]);
  return STATUS[standingOf(summary)];
}
