import type { Diagnostic } from "../diagnostic.js";

const FINDINGS = {
  REQUIREMENTS_UNMET: ["error", "Name versions that have wheels for this Python in task.yaml."],
  REFERENCE_DOES_NOT_APPLY: ["error", "Make reference.patch against the files in repo/."],
  HIDDEN_REPLACES_CODE: ["error", "Keep only tests and their data in hidden/. A fix belongs in reference.patch."],
  TESTS_DO_NOT_LOAD: ["error", "If a package is missing, add it to `requirements` in task.yaml."],
  NO_HIDDEN_TESTS: ["error", "Put a test that is new or changed into hidden/, in a file that pytest collects."],
  REFERENCE_FAILS: ["error", "Mend the test or the reference, or name the test under `exclude` in task.yaml."],
  REFERENCE_UNSTABLE: ["error", "Make the test steady, or name it under `exclude` in task.yaml."],
  HIDDEN_TEST_CANNOT_CROSS: [
    "error",
    "Test through the code's interface, or name the test under `exclude` in task.yaml.",
  ],
  HIDDEN_TESTS_PASS_ON_BASE: ["error", "Add a hidden test that shows the bug."],
  BASE_UNSTABLE: ["error", "Write a hidden test that fails every time while the bug is there."],
  REFERENCE_TOO_SLOW: ["error", "Raise `limits.seconds` or leave it out, or narrow `repo_tests`."],
  REFERENCE_TOO_LARGE: ["error", "Raise `limits.memory_mb` or leave it out."],
  KNOWN_FIX_DOES_NOT_APPLY: ["error", "Make the patch against the files in repo/, or move the file out of the folder."],
  ALTERNATIVE_FAILS: [
    "error",
    "If the fix is right, loosen the test or state its demand in bug.md. If not, remove it.",
  ],
  ALTERNATIVE_HELD: [
    "error",
    "An agent's fix like it would not be paid unreviewed. Let the test compare plain values, and make it steady.",
  ],
  ALTERNATIVE_TOO_SLOW: ["error", "Raise `limits.seconds`, or remove the patch if a fix must be faster than that."],
  WRONG_FIX_PASSES: ["error", "Add a hidden test that it fails. If the fix is right, move it to alternatives/."],
  SANDBOX_FAULT: ["error", "Run `fixbond doctor`, then screen again."],
  SCREENING_ABANDONED: ["error", "Upload the task again. If this repeats, tell the operator."],
  WRONG_FIX_HELD: ["warning", "A reviewer would have to refuse it. Add a hidden test that it fails every time."],
  HIDDEN_TEST_SKIPPED: ["warning", "It decides nothing. If it needs a package, add that to `requirements`."],
  HIDDEN_TEST_UNSTEADY_ON_BASE: ["warning", "It catches the bug only some of the time."],
  REPO_TEST_UNSTEADY: ["warning", "It is left out of the regression set."],
  REPO_TESTS_DO_NOT_LOAD: ["warning", "They are left out. If a package is missing, add it to `requirements`."],
  EXCLUSION_UNUSED: ["warning", "Check its spelling against the test's id."],
  NO_REGRESSION_TESTS: ["warning", "Nothing would notice a patch that breaks what works. Check `repo_tests`."],
  TASK_UNPROVEN: ["warning", "A patch that passes everything is held for a reviewer. Add reference.patch to prove it."],
  UNSTATED_REQUIREMENT: [
    "warning",
    "A right fix could not know it. State it in bug.md, or let the test do without it.",
  ],
  WEAK_TESTS: ["warning", "Add hidden tests with other inputs, until each wrong fix that screening shows fails."],
  UNSTATED_NOT_CHECKED: ["note", "See for yourself that bug.md gives every new name and text that the tests need."],
  STRENGTH_INCOMPLETE: ["note", "The strength counts only the others. Narrow `repo_tests`, or allow more seconds."],
  REFERENCE_EDITS_TESTS: ["note", "Tests always come from repo/ and hidden/."],
  REPO_TESTS_IN_PROCESS: ["note", "They can fail a patch, but receipts count their passes apart."],
  PYTEST_OPTIONS_DROPPED: ["note", "They belong to plugins that are absent or switched off."],
} as const satisfies Record<string, readonly [Diagnostic["severity"], string]>;

export type FindingCode = keyof typeof FINDINGS;

export const FINDING_CODES = Object.keys(FINDINGS) as readonly FindingCode[];

/** These say more of the host at that moment than of the task, so a seal that has one is not reused. */
export const PASSING_TROUBLE: readonly string[] = [
  "REQUIREMENTS_UNMET",
  "REFERENCE_TOO_SLOW",
  "ALTERNATIVE_TOO_SLOW",
  "SANDBOX_FAULT",
] satisfies FindingCode[];

const SHOWN_PER_CODE = 10;

/** What screening has to say of a task. */
export class Findings {
  readonly #byCode = new Map<FindingCode, Diagnostic[]>();

  add(code: FindingCode, message: string, path?: string): void {
    const [severity, hint] = FINDINGS[code];
    const found = this.#byCode.get(code) ?? [];
    // Cutting a message short can split a character, and a seal holds only well-formed text.
    found.push({
      code,
      severity,
      message: Buffer.from(message).toString(),
      hint,
      ...(path === undefined ? {} : { path }),
    });
    this.#byCode.set(code, found);
  }

  get hasError(): boolean {
    return [...this.#byCode.keys()].some((code) => FINDINGS[code][0] === "error");
  }

  /** Errors first. */
  list(): Diagnostic[] {
    return FINDING_CODES.flatMap((code) => {
      const found = this.#byCode.get(code) ?? [];
      const more = found.length - SHOWN_PER_CODE;
      const rest = more > 0 ? [{ code, severity: FINDINGS[code][0], message: `And ${more} more like these.` }] : [];
      return [...found.slice(0, SHOWN_PER_CODE), ...rest];
    });
  }
}
