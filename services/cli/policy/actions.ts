import { writeFile } from "node:fs/promises";
import { certificateId } from "../../gate/policy/certificate.js";
import { checkPolicy, testPolicy } from "../../gate/policy/check-policy.js";
import type { Decision } from "../../gate/policy/decision.js";
import { certifyRequest, type Document, type Outcome, runRequest, verifyRequest } from "../../gate/policy/documents.js";
import { readPolicyFolder, SHIPPED_POLICY } from "../../gate/policy/files/read-policy-folder.js";
import { MAX_FILE_BYTES } from "../../gate/policy/files/to-text.js";
import { loadPolicy } from "../../gate/policy/load-policy.js";
import type { Policy, PolicyDiagnostic } from "../../gate/policy/policy.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { printJson, printLines } from "../output.js";
import { readFileStart } from "../verify/read-file-start.js";
import { counted, decisionLines, placedLines } from "./describe.js";

export interface PolicyOptions {
  readonly json?: boolean;
  readonly policy?: string;
  readonly out?: string;
}

const [YES, NO, REFUSED] = [0, 1, 3];

export async function check(folder: string | undefined, options: PolicyOptions): Promise<void> {
  const result = await checkPolicy(await readPolicyFolder(folder ?? SHIPPED_POLICY));
  const { sound, diagnostics, examples } = result;
  const hash = result.sound ? result.policy.hash : null;
  const summary = result.sound
    ? [
        `Sound: ${result.policy.actions.size} actions, every invariant proved, ${counted(examples.length, "example")} passed.`,
        `  policy ${hash}`,
      ]
    : [`Not sound: ${counted(diagnostics.filter(({ severity }) => severity === "error").length, "error")}.`];
  finish(options, sound ? YES : NO, { sound, policy: hash }, diagnostics, summary);
}

export async function test(folder: string | undefined, options: PolicyOptions): Promise<void> {
  const { passed, examples, diagnostics } = await testPolicy(await readPolicyFolder(folder ?? SHIPPED_POLICY));
  const good = examples.filter((example) => example.passed).length;
  const summary = `${passed ? "Passed" : "Failed"}: ${good} of the ${counted(examples.length, "example")} that ran passed.`;
  finish(options, passed ? YES : NO, { passed, examples }, diagnostics, [summary]);
}

export async function run(path: string, options: PolicyOptions): Promise<void> {
  const request = await readDocument(path, "the request");
  finishDecision(options, await runRequest(await openPolicy(options), request));
}

export async function certify(path: string, options: PolicyOptions): Promise<void> {
  const request = await readDocument(path, "the request");
  const { certificate, ...outcome } = await certifyRequest(await openPolicy(options), request);
  // Standard output may be on its way into a certificate's file.
  if (!certificate) return finishDecision(options, outcome, process.stderr);
  const [id, text] = [certificateId(certificate), JSON.stringify(certificate, null, 2)];
  if (options.out !== undefined) await write(options.out, `${text}\n`);
  const lines =
    options.out === undefined ? [text] : [`Certified ${certificate.action.type} in ${options.out}.`, `  id ${id}`];
  finish(options, YES, { allowed: true, id, certificate }, [], lines);
}

export async function verify(certificatePath: string, requestPath: string, options: PolicyOptions): Promise<void> {
  if (certificatePath === "-" && requestPath === "-") {
    throw new Refusal("USAGE", "Only one file can come from standard input.", { hint: "Give the other by its path." });
  }
  const certificate = await readDocument(certificatePath, "the certificate");
  const request = await readDocument(requestPath, "the request");
  const { result, diagnostics } = await verifyRequest(await openPolicy(options), certificate, request);
  if (!result) return finish(options, REFUSED, {}, diagnostics, []);
  const lines = [result.valid ? `Valid: certificate ${result.id}` : `Not valid [${result.code}]`];
  if (result.decision) lines.push(...decisionLines(result.decision));
  finish(options, result.valid ? YES : NO, { ...result, problems: undefined }, diagnostics, lines);
}

function finishDecision(
  options: PolicyOptions,
  { result, diagnostics }: Outcome<Decision>,
  stream?: NodeJS.WritableStream,
): void {
  if (!result) return finish(options, REFUSED, {}, diagnostics, []);
  finish(
    options,
    result.allowed ? YES : NO,
    { ...result, problems: undefined },
    diagnostics,
    decisionLines(result),
    stream,
  );
}

function finish(
  { json }: PolicyOptions,
  status: number,
  fields: object,
  diagnostics: readonly PolicyDiagnostic[],
  summary: readonly string[],
  stream: NodeJS.WritableStream = status === REFUSED ? process.stderr : process.stdout,
): void {
  if (json) printJson({ ...fields, diagnostics });
  else printLines([...placedLines(diagnostics), ...summary], stream);
  process.exitCode = status;
}

async function openPolicy({ policy = SHIPPED_POLICY }: PolicyOptions): Promise<Policy> {
  return loadPolicy(await readPolicyFolder(policy));
}

async function readDocument(path: string, what: string): Promise<Document> {
  return { path: path === "-" ? "standard input" : path, content: await readFileStart(path, what, MAX_FILE_BYTES) };
}

async function write(path: string, text: string): Promise<void> {
  try {
    await writeFile(path, text);
  } catch (cause) {
    const message = `Cannot write ${path}: ${(cause as NodeJS.ErrnoException).code}.`;
    throw new Refusal(
      "OUT_UNWRITABLE",
      message,
      { hint: "Check that its folder exists and is writable.", path },
      { cause },
    );
  }
}
