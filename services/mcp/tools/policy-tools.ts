import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { certificateId } from "../../gate/policy/certificate.js";
import { checkPolicy, testPolicy } from "../../gate/policy/check-policy.js";
import { certifyRequest, type Outcome, runRequest, verifyRequest } from "../../gate/policy/documents.js";
import { hashPolicy, type PolicyFiles } from "../../gate/policy/files/policy-files.js";
import { readPolicyFolder, SHIPPED_POLICY } from "../../gate/policy/files/read-policy-folder.js";
import { MAX_FILE_BYTES, toText } from "../../gate/policy/files/to-text.js";
import { loadPolicy, UnsoundPolicy } from "../../gate/policy/load-policy.js";
import type { Policy } from "../../gate/policy/policy.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { addTool, type Answer, LOCAL_READ as annotations } from "../add-tool.js";

const document = z.string().max(MAX_FILE_BYTES);
const fileName = z.string().regex(/^\w[\w.-]{0,99}\.ya?ml$/, "Expected a file's name, such as payout.send.yaml");
const request = document.describe("JSON or YAML: {action: {type, parameters, context}, facts}");
const policyInput = {
  files: z.record(fileName, document).default({}).describe("The policy's YAML texts, each by its file's name"),
  base: z
    .enum(["shipped", "none"])
    .default("shipped")
    .describe("What `files` are laid over: fixbond's own policy, or nothing"),
};
type PolicyInput = z.output<z.ZodObject<typeof policyInput>>;

export function addPolicyTools(mcp: McpServer): void {
  // Proving a policy takes seconds, and one call after another names the same one.
  let last: Policy | undefined;
  async function proved(input: PolicyInput): Promise<Policy> {
    const files = await filesOf(input);
    if (last?.hash === hashPolicy(files)) return last;
    return (last = await loadPolicy(files).catch(pointToCheck));
  }

  addTool(mcp, "read_policy", {
    description:
      "List the files of the policy that fixbond ships, one for each action of its gate, or read one of them.",
    annotations,
    input: { file: fileName.optional() },
    async run({ file }) {
      const files = await readPolicyFolder(SHIPPED_POLICY);
      if (file === undefined) return { facts: { files: Object.keys(files) } };
      const content = files[file];
      if (content === undefined) throw new Refusal("FILE_NOT_FOUND", `The shipped policy has no ${file}.`);
      return { facts: { file, text: toText(file, content) } };
    },
  });
  addTool(mcp, "check_policy", {
    description:
      "Validate a gate policy, run its examples and prove its money invariants. A broken one has a counterexample.",
    annotations,
    input: policyInput,
    async run(input) {
      const result = await checkPolicy(await filesOf(input));
      if (result.sound) last = result.policy;
      const { sound, diagnostics } = result;
      return { facts: { sound, policy: result.sound ? result.policy.hash : null, diagnostics } };
    },
  });
  addTool(mcp, "test_policy", {
    description: "Run a policy's examples, and prove nothing. With base none, it runs only the files that you give.",
    annotations,
    input: policyInput,
    run: async (input) => ({ facts: await testPolicy(await filesOf(input)) }),
  });
  addTool(mcp, "run_policy", {
    description: "Decide whether a policy allows an action, without taking it. A denial lists every broken rule.",
    annotations,
    input: { request, ...policyInput },
    run: async (input) => answerOf(await runRequest(await proved(input), { path: "request", content: input.request })),
  });
  addTool(mcp, "certify_policy", {
    description:
      "Make a certificate that a policy allows an action on the given facts. It is unsigned and authorises nothing.",
    annotations,
    input: { request, ...policyInput },
    async run(input) {
      const outcome = await certifyRequest(await proved(input), { path: "request", content: input.request });
      const { certificate } = outcome;
      return certificate
        ? { facts: { allowed: true, id: certificateId(certificate), certificate } }
        : answerOf(outcome);
    },
  });
  addTool(mcp, "verify_certificate", {
    description: "Check a certificate from certify_policy against its request and policy, by deciding again.",
    annotations,
    input: { certificate: document.describe("The certificate, as JSON text"), request, ...policyInput },
    async run(input) {
      const certificate = { path: "certificate", content: input.certificate };
      return answerOf(
        await verifyRequest(await proved(input), certificate, { path: "request", content: input.request }),
      );
    },
  });
}

async function filesOf({ files, base }: PolicyInput): Promise<PolicyFiles> {
  return { ...(base === "shipped" && (await readPolicyFolder(SHIPPED_POLICY))), ...files };
}

function answerOf({ result, diagnostics }: Outcome<object>): Answer {
  if (result) return { facts: { ...result, problems: undefined, diagnostics } };
  const mistakes = diagnostics.map(({ line, message }) => (line === undefined ? message : `Line ${line}: ${message}`));
  throw new Refusal("REQUEST_INVALID", `The request cannot be read. ${mistakes.join(" ")}`);
}

function pointToCheck(error: unknown): never {
  if (!(error instanceof UnsoundPolicy)) throw error;
  throw new Refusal(error.diagnostic.code, error.message, { hint: "check_policy lists every mistake." });
}
