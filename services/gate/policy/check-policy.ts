import { join } from "node:path";
import { ACTION_TYPES, ACTIONS, type ActionType } from "../actions/actions.js";
import { problem } from "../actions/problem.js";
import { type CheckedFile, checkFile, type ExampleReport } from "./check-file.js";
import { hashPolicy, type PolicyFiles, policyNames } from "./files/policy-files.js";
import { SHIPPED_POLICY } from "./files/read-policy-folder.js";
import { proveInvariants } from "./invariants/prove-invariants.js";
import { hasErrors, type Policy, type PolicyDiagnostic } from "./policy.js";
import { compileRules } from "./rules/compile-rule.js";

interface Findings {
  readonly diagnostics: readonly PolicyDiagnostic[];
  readonly examples: readonly ExampleReport[];
}

export type PolicyCheck = Findings & ({ readonly sound: true; readonly policy: Policy } | { readonly sound: false });

/** The only way to a Policy: every action has one valid file, every invariant is proved, and every example passes. */
export async function checkPolicy(content: PolicyFiles): Promise<PolicyCheck> {
  // The hash must be of what was proved, even if the caller's copy changes meanwhile.
  const files = structuredClone(content);
  const checked = await checkFiles(files, { prove: true });
  const { examples, diagnostics: own } = findingsOf(checked);
  const diagnostics = [...own, ...duplicates(checked), ...(await absences(checked))];
  if (hasErrors(diagnostics)) return { sound: false, diagnostics, examples };
  const actions = new Map(checked.flatMap(({ policy }) => (policy ? [[policy.type, policy] as const] : [])));
  return { sound: true, policy: { hash: hashPolicy(files), actions }, diagnostics, examples };
}

/** Runs the examples of whatever files there are, and proves nothing: for a policy that is still being written. */
export async function testPolicy(files: PolicyFiles): Promise<Findings & { readonly passed: boolean }> {
  const { examples, diagnostics } = findingsOf(await checkFiles(files, { prove: false }));
  if (examples.length > 0 || hasErrors(diagnostics)) return { passed: !hasErrors(diagnostics), diagnostics, examples };
  const [message, hint] = ["There are no examples to run.", "Add some under examples, in a .yaml file."];
  return { passed: false, diagnostics: [{ code: "POLICY_NO_EXAMPLES", severity: "error", message, hint }], examples };
}

async function checkFiles(files: PolicyFiles, options: { prove: boolean }): Promise<CheckedFile[]> {
  const checked: CheckedFile[] = [];
  // One at a time, so that a reload never puts more than one proof before a waiting decision.
  for (const name of policyNames(Object.keys(files))) checked.push(await checkFile(name, files[name] ?? "", options));
  return checked;
}

function findingsOf(checked: readonly CheckedFile[]): Findings {
  return {
    diagnostics: checked.flatMap((file) => file.diagnostics),
    examples: checked.flatMap((file) => file.examples),
  };
}

function duplicates(checked: readonly CheckedFile[]): PolicyDiagnostic[] {
  return checked.flatMap((file) => {
    const first = checked.find(({ type }) => type !== undefined && type === file.type);
    if (first === undefined || first === file) return [];
    const message = `${file.type} already has the file ${first.source.path}.`;
    return file.source.place(problem("POLICY_FILE_DUPLICATE", ["action"], message, "Keep one file for each action."));
  });
}

async function absences(checked: readonly CheckedFile[]): Promise<PolicyDiagnostic[]> {
  // A file that could not be read, and has been reported, may be the one that seems to be missing.
  if (checked.some(({ type }) => type === undefined)) return [];
  const diagnostics: PolicyDiagnostic[] = [];
  for (const type of ACTION_TYPES.filter((each) => !checked.some((file) => file.type === each))) {
    diagnostics.push(...(await absence(type, { prove: checked.length > 0 })));
  }
  return diagnostics;
}

/** A missing file has no rules, and so upholds no invariant. One counterexample is enough to show that. */
async function absence(type: ActionType, { prove }: { prove: boolean }): Promise<PolicyDiagnostic[]> {
  const path = `${type}.yaml`;
  const hint = `Add it. A newer fixbond may have new actions: copy ${join(SHIPPED_POLICY, path)}, and edit that.`;
  const missing = {
    code: "POLICY_FILE_MISSING",
    severity: "error",
    message: `There is no file for ${type}.`,
    hint,
    path,
  } as const;
  const consistency = compileRules(type, ACTIONS[type].consistency);
  const [broken] = prove ? await proveInvariants({ type, class: ACTIONS[type].class, consistency, rules: [] }) : [];
  if (!broken) return [missing];
  const { code, severity, invariant, counterexample } = broken;
  const message = `Without a file, nothing upholds the invariant ${invariant} of ${type}.`;
  return [
    missing,
    invariant
      ? { code, severity, message, hint: broken.hint, path, invariant, counterexample }
      : { ...missing, code, message: broken.message },
  ];
}
