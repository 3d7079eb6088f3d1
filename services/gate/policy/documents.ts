// Deciding, certifying and verifying on the text of files, with a line and column for each mistake.
import { z } from "zod";
import { parseAction, parseFacts } from "../actions/parse-action.js";
import { parseStrictly } from "../actions/problem.js";
import { type Certificate, certify, type Verification, verifyCertificate } from "./certificate.js";
import { decide } from "./decide.js";
import type { Decision } from "./decision.js";
import { Source } from "./files/source.js";
import type { Content } from "./files/to-text.js";
import type { Policy, PolicyDiagnostic } from "./policy.js";

export interface Document {
  /** What diagnostics call it. */
  readonly path: string;
  readonly content: Content;
}

/** `result` is absent if the request could not be read at all. */
export interface Outcome<Result> {
  readonly result?: Result;
  readonly diagnostics: readonly PolicyDiagnostic[];
}

const present = z.custom((value) => value !== undefined, { error: "an object" });
const requestSchema = z.strictObject({ action: present, facts: present }, { error: "an object with action and facts" });

/** A request is JSON or YAML: `{action: {type, parameters, context}, facts}`. */
export async function runRequest(policy: Policy, document: Document): Promise<Outcome<Decision>> {
  const { source, request, diagnostics } = readRequest(document);
  if (!request) return { diagnostics };
  const result = await decide(policy, request.action, request.facts);
  return { result, diagnostics: result.allowed ? [] : result.problems.map((each) => source.place(each)) };
}

export async function certifyRequest(
  policy: Policy,
  document: Document,
): Promise<Outcome<Decision> & { readonly certificate?: Certificate }> {
  const outcome = await runRequest(policy, document);
  return outcome.result?.allowed ? { ...outcome, certificate: certify(outcome.result) } : outcome;
}

export async function verifyRequest(
  policy: Policy,
  certificate: Document,
  document: Document,
): Promise<Outcome<Verification>> {
  const { request, diagnostics } = readRequest(document);
  if (!request) return { diagnostics };
  const source = new Source(certificate.path, certificate.content);
  if (source.mistakes.length > 0) {
    return { result: { valid: false, code: "CERTIFICATE_INVALID", problems: [] }, diagnostics: source.mistakes };
  }
  const result = await verifyCertificate(policy, source.value, request.action, request.facts);
  if (result.valid) return { result, diagnostics: [] };
  return { result, diagnostics: [...result.problems.map((each) => source.place(each)), ...malformations(document)] };
}

/** Why a request can match no certificate, if it is malformed. */
function malformations(document: Document): PolicyDiagnostic[] {
  const { source, request } = readRequest(document);
  const action = parseAction(request?.action);
  const parsed = action.ok ? parseFacts(action.value.type, request?.facts) : action;
  return parsed.ok ? [] : parsed.problems.map((each) => source.place(each));
}

function readRequest({ path, content }: Document): {
  source: Source;
  request?: z.infer<typeof requestSchema>;
  diagnostics: readonly PolicyDiagnostic[];
} {
  const source = new Source(path, content);
  if (source.mistakes.length > 0) return { source, diagnostics: source.mistakes };
  const parsed = parseStrictly(requestSchema, source.value, []);
  if (parsed.ok) return { source, request: parsed.value, diagnostics: [] };
  return { source, diagnostics: parsed.problems.map((each) => source.place(each)) };
}
