import { z } from "zod";
import { ISOLATIONS } from "../../../verifier-js/format/isolation.js";
import { ARRANGEMENTS, TREES } from "../../verdict/challenge/challenge-run.js";
import { MAX_CHALLENGE_RUNS } from "../../verdict/challenge/run-challenge.js";
import { MIB } from "../../verdict/tree/limits.js";
import type { ChallengeReport, RunReport, ScreeningReport } from "./interfaces.js";

/** `bytes` is a whole report's size as JSON. A task has at most 20 runs, and judging may add one. */
export const REPORT_LIMITS = { bytes: 64 * MIB, runs: 21, tests: 200_000, text: MIB } as const;

// Canonical JSON, over which every digest is taken, cannot hold half of a surrogate pair.
const text = z
  .string()
  .max(REPORT_LIMITS.text)
  .refine((value) => !/\p{Cs}/u.test(value), { error: "well-formed text" });
const texts = z.array(text).max(REPORT_LIMITS.tests);
const digest = z.string().regex(/^[0-9a-f]{64}$/);
// Small enough for a sum over all tests to stay a safe integer.
const count = z
  .int()
  .min(0)
  .max(2 ** 32);

const test = z.strictObject({
  id: text,
  outcome: z.enum(["passed", "failed", "skipped"]),
  delegated: count,
  declined: z.boolean(),
  doubted: z.boolean(),
});
const run = z.strictObject({
  ending: z.enum(["completed", "crashed", "time_limit", "memory_limit", "sandbox_fault"]),
  milliseconds: count,
  tests: z.array(test).max(REPORT_LIMITS.tests),
});
const runs = z.array(run).max(REPORT_LIMITS.runs);

// The only texts of a worker's that go into a public receipt.
const label = z.string().regex(/^[ -~]{0,200}$/);
const sandbox = z
  .strictObject({
    name: z.enum(ISOLATIONS),
    version: label,
    limitedBy: z.enum(["cgroup-v1", "cgroup-v2", "rlimit"]),
    image: digest.exactOptional(),
    accelerator: z.enum(["kvm", "tcg"]).exactOptional(),
    runtime: label.exactOptional(),
  })
  .refine(({ name, image }) => (name === "bubblewrap") === (image === undefined), { path: ["image"] });

export const runReportSchema = z.strictObject({
  sandbox,
  runs,
  control: run.nullable(),
}) satisfies z.ZodType<RunReport>;

export const challengeReportSchema = z.strictObject({
  sandbox: z.enum(ISOLATIONS),
  runs: z
    .array(run.extend({ tree: z.enum(TREES), arrangement: z.enum(ARRANGEMENTS), hashSeed: count }))
    .max(MAX_CHALLENGE_RUNS),
}) satisfies z.ZodType<ChallengeReport>;

const diagnostic = z.strictObject({
  code: z.string().regex(/^[A-Z][A-Z0-9_]{0,63}$/),
  severity: z.enum(["error", "warning", "note"]),
  message: text,
  hint: text.exactOptional(),
  path: text.exactOptional(),
});
const packages = z.array(z.strictObject({ requirement: text, hashes: texts })).max(10_000);

const seal = z.strictObject({
  format: z.literal(1),
  salt: digest,
  files: z.strictObject({
    settings: digest,
    bugReport: digest,
    baseTree: digest,
    hiddenTests: digest,
    reference: digest.nullable(),
    alternatives: digest.exactOptional(),
    wrong: digest.exactOptional(),
  }),
  environment: z.strictObject({ python: text, packages }).nullable(),
  admitted: z.boolean(),
  diagnostics: z.array(diagnostic).max(10_000),
  limits: z.strictObject({ seconds: count.positive(), memoryMb: count.positive() }),
  tests: z.strictObject({ hidden: texts, regression: texts, inProcess: texts }),
  delegations: z.record(text, z.record(text, texts)),
  strength: z
    .strictObject({ tried: count, caught: count, undecided: count, seconds: count })
    .refine(({ tried, caught }) => caught <= tried, { path: ["caught"] })
    .exactOptional(),
  survivors: z
    .array(z.strictObject({ change: text, evidence: text.exactOptional(), patch: text.exactOptional() }))
    .max(1000)
    .exactOptional(),
});

export const screeningReportSchema = z.strictObject({
  seal,
  runs: z.strictObject({ base: runs, reference: runs }),
}) satisfies z.ZodType<ScreeningReport>;
