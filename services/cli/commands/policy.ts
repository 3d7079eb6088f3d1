import type { Command } from "commander";
import { examples } from "../output.js";
import type { PolicyOptions } from "../policy/actions.js";

const FOLDER = ["[dir]", "the policy's folder (default: the one that fixbond ships)"] as const;
const POLICY = ["--policy <dir>", FOLDER[1]] as const;
const REQUEST = ["<request>", "a JSON or YAML file with `action` and `facts`, or - for standard input"] as const;

const actions = () => import("../policy/actions.js");

export function registerPolicy(program: Command): void {
  const policy = program.command("policy").description("check, test and run the gate's policy");
  policy.addHelpText("after", examples("fixbond policy check policies", "fixbond policy run request.json"));

  define(policy, "check", "validate a policy and prove its invariants; exit 0 if sound, 1 if not", "policies")
    .argument(...FOLDER)
    .action(async (dir: string | undefined, options: PolicyOptions) => (await actions()).check(dir, options));
  define(policy, "test", "run a policy's examples; exit 0 if all pass, 1 if not", "policies")
    .argument(...FOLDER)
    .action(async (dir: string | undefined, options: PolicyOptions) => (await actions()).test(dir, options));
  define(policy, "run", "decide an action without taking it; exit 0 if allowed, 1 if denied", "request.json")
    .argument(...REQUEST)
    .option(...POLICY)
    .action(async (request: string, options: PolicyOptions) => (await actions()).run(request, options));
  define(
    policy,
    "certify",
    "make a certificate for an allowed action; exit 1 if denied",
    "request.json --out cert.json",
  )
    .argument(...REQUEST)
    .option(...POLICY)
    .option("--out <file>", "where to write the certificate (default: standard output)")
    .action(async (request: string, options: PolicyOptions) => (await actions()).certify(request, options));
  define(policy, "verify", "check a certificate by deciding again; exit 0 if valid, 1 if not", "cert.json request.json")
    .argument("<certificate>", "a file from `fixbond policy certify`, or - for standard input")
    .argument(...REQUEST)
    .option(...POLICY)
    .action(async (certificate: string, request: string, options: PolicyOptions) =>
      (await actions()).verify(certificate, request, options),
    );
}

function define(policy: Command, name: string, description: string, use: string): Command {
  return policy
    .command(name)
    .description(description)
    .option("--json", "print one JSON object")
    .addHelpText("after", examples(`fixbond policy ${name} ${use}`));
}
