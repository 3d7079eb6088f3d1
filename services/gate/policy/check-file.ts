import type { ActionType } from "../actions/actions.js";
import { parsePolicyFile } from "./files/parse-policy-file.js";
import { Source } from "./files/source.js";
import type { Content } from "./files/to-text.js";
import { proveInvariants } from "./invariants/prove-invariants.js";
import { type ActionPolicy, hasErrors, type PolicyDiagnostic } from "./policy.js";
import { runExamples } from "./run-examples.js";

export interface ExampleReport {
  readonly path: string;
  readonly name: string;
  readonly passed: boolean;
}

export interface CheckedFile {
  readonly source: Source;
  readonly type: ActionType | undefined;
  readonly policy: ActionPolicy | undefined;
  readonly examples: readonly ExampleReport[];
  readonly diagnostics: readonly PolicyDiagnostic[];
}

/** Parses one file, proves its invariants if asked to, and runs its examples. */
export async function checkFile(path: string, content: Content, { prove }: { prove: boolean }): Promise<CheckedFile> {
  const source = new Source(path, content);
  const { type, policy, examples = [], diagnostics } = parsePolicyFile(source);
  const proofs = policy && prove ? await proveInvariants(policy) : [];
  const results = policy && !hasErrors(diagnostics) ? await runExamples(policy, examples) : [];
  // Later examples inherit a mistake in the first one, which is enough to report.
  const [first] = results;
  const isInherited = ({ code, message }: PolicyDiagnostic): boolean =>
    code !== "POLICY_EXAMPLE_FAILED" && first?.problems.some((each) => each.message === message) === true;
  const failures = results.flatMap((result) =>
    result.problems.filter((each) => result === first || !isInherited(each)),
  );
  return {
    source,
    type,
    policy,
    examples: results.map(({ name, problems }) => ({ path, name, passed: problems.length === 0 })),
    diagnostics: [...diagnostics, ...[...proofs, ...failures].map((each) => source.place(each))],
  };
}
