import { serviceKey } from "../keys.js";
import { RECEIPT, saying } from "../receipts.js";
import { type Vector, vector } from "../vector.js";

type Changes = Record<string, unknown>;

const hiddenShort = { "counts.hidden.passed": 1 };
const unproven = { "task.proven": false };
const notAdmitted = { "task.admitted": false, ...unproven };
const nonePassed = { "counts.hidden.passed": 0, "counts.regression.passed": 0, "counts.inProcess.passed": 0 };
const noRuns = { ...nonePassed, "counts.runs": 0 };
const noHidden = { "counts.hidden": { total: 0, passed: 0 } };

/** For each reason: its verdict, facts that fit it, and facts that do not. */
const REASONS: Record<string, [string, Changes, Record<string, Changes>]> = {
  ALL_TESTS_PASSED: [
    "PASS",
    {},
    {
      "hidden-short": hiddenShort,
      "regression-short": { "counts.regression.passed": 5 },
      "in-process-short": { "counts.inProcess.passed": 0 },
      "more-than-all": { "counts.hidden.passed": 3 },
      "no-hidden": noHidden,
      "no-environment": { environment: null },
      "set-aside-uncounted": { "candidate.setAside.total": 0 },
      unproven,
    },
  ],
  BUG_NOT_FIXED: ["FAIL", hiddenShort, { "hidden-passed": { "counts.regression.passed": 5 }, "no-runs": noRuns }],
  REGRESSION: ["FAIL", { "counts.inProcess.passed": 0, ...unproven }, { "only-hidden-short": hiddenShort }],
  CRASHED: ["FAIL", nonePassed, { "all-passed": {}, "not-admitted": { ...nonePassed, ...notAdmitted } }],
  TIME_LIMIT: ["FAIL", nonePassed, { "all-passed": {} }],
  MEMORY_LIMIT: ["FAIL", hiddenShort, { "all-passed": {} }],
  TASK_NOT_ADMITTED: [
    "INCONCLUSIVE",
    { ...noRuns, ...notAdmitted, environment: null },
    { admitted: noRuns, proven: { ...noRuns, "task.admitted": false } },
  ],
  BASE_UNSTABLE: ["INCONCLUSIVE", { ...noRuns, ...notAdmitted }, { admitted: noRuns }],
  SANDBOX_FAULT: ["INCONCLUSIVE", noRuns, { "passed-without-runs": { "counts.runs": 0 }, "no-hidden": noHidden }],
  CONTROL_FAILED: ["INCONCLUSIVE", hiddenShort, { "no-runs": noRuns }],
  CANDIDATE_UNSTABLE: ["INCONCLUSIVE", hiddenShort, { "no-runs": noRuns }],
  COMPARISON_UNTRUSTED: ["INCONCLUSIVE", { "counts.delegatedComparisons": 4 }, { "no-runs": noRuns }],
  BELIEF_NOT_FACT: ["INCONCLUSIVE", {}, { "no-runs": noRuns }],
  TASK_UNPROVEN: ["INCONCLUSIVE", unproven, { proven: {}, "hidden-short": { ...unproven, ...hiddenShort } }],
};

const withTerms = saying({ terms: { bounty: "100" }, policy: "ab".repeat(32) }, serviceKey);

export const verdictCases: Vector[] = [
  ...Object.entries(REASONS).flatMap(([reason, [verdict, fitting, unfitting]]) => {
    const name = `reason-${reason.toLowerCase().replaceAll("_", "-")}`;
    const other = verdict === "PASS" ? "FAIL" : "PASS";
    return [
      vector(name, "valid", saying({ verdict, reason, ...fitting })),
      vector(`${name}-wrong-verdict`, "VERDICT_CONTRADICTS_REASON", saying({ verdict: other, reason, ...fitting })),
      ...Object.entries(unfitting).map(([flaw, facts]) =>
        vector(`${name}-but-${flaw}`, "VERDICT_CONTRADICTS_FACTS", saying({ verdict, reason, ...facts })),
      ),
    ];
  }),
  vector("reason-unknown", "REASON_UNKNOWN", saying({ reason: "LOOKS_GOOD" })),
  vector("terms-alone", "TERMS_UNPROVEN", withTerms),
  vector("terms-empty-attachments", "TERMS_UNPROVEN", { ...withTerms, journal: {}, settlement: {} }),
  vector("terms-policy-only", "TERMS_UNPROVEN", saying({ policy: "ab".repeat(32) }, serviceKey)),
  vector("terms-local-key", "KEY_ROLE_WRONG", saying({ terms: {} })),
  vector("attached-journal", "ATTACHMENT_UNEXPECTED", { ...RECEIPT, journal: {} }),
  vector("attached-settlement", "ATTACHMENT_UNEXPECTED", { ...RECEIPT, settlement: { verdict: "PASS" } }),
];
