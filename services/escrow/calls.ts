import type { Domain } from "../../verifier-js/crypto/eip712.js";
import { address, digest, evmSignature, matching, oneOf, text } from "../../verifier-js/format/scalars.js";
import { array, isObject, scalar, type Shape, type TypeOf } from "../../verifier-js/format/shape.js";
import { VERDICTS } from "../../verifier-js/format/statement.js";
import { jobId, type Terms, termsShape } from "../../verifier-js/format/terms.js";
import { OUTCOMES } from "./job.js";
import { EscrowRefusal } from "./refusals.js";

const optional = <T>(shape: Shape<T>): Shape<T | undefined> => ({
  schema: shape.schema,
  fault: (value, path) => (value === undefined ? undefined : shape.fault(value, path)),
});

/** An id, or the terms themselves. */
const job: Shape<string | Terms> = {
  schema: { anyOf: [digest.schema, termsShape.schema] },
  fault: (value, path) => (isObject(value) ? termsShape : digest).fault(value, path),
};

// PostgreSQL can store neither a NUL nor half of a surrogate pair.
const shortText = scalar<string>(
  text(200).schema,
  "text of at most 200 characters, without NUL",
  (value) => typeof value === "string" && !text(200).fault(value.slice(0, 401), "") && !/[\0\p{Cs}]/u.test(value),
);

const CALLS = {
  /** By the client. `label` is for shadow mode's invoice lines; it never goes on a chain. */
  fund: { terms: termsShape, signature: evmSignature, label: optional(shortText) },
  /** By the client, while the job is open. */
  cancel: { job },
  /** By the agent. `proof` comes from `invitations`, and a public job needs none. */
  claim: { job, proof: optional(array(digest, 0, 64)) },
  submit: { job, patch: digest },
  /** By the party whom the verdict goes against. */
  dispute: { job },
  // Anyone may send the next five: a signature or the clock is their authority.
  postVerdict: { job, verdict: oneOf(...VERDICTS), receipt: digest, signature: evmSignature },
  freeze: { job, signature: evmSignature },
  decide: {
    job,
    outcome: oneOf(...OUTCOMES),
    reason: digest,
    // A contract wallet's signature may have any length.
    signature: matching(/^(?:[0-9a-f]{2}){0,4096}$/, "bytes in lower-case hex"),
  },
  /** Ends whichever state has reached its deadline: it carries out a verdict, or expires the job. */
  settle: { job },
  withdraw: { account: address },
  // By the key admin.
  rotateKey: { key: address },
  revokeKey: { key: address },
};

type Members<M> = { readonly [N in keyof M as undefined extends TypeOf<M[N]> ? never : N]: TypeOf<M[N]> } & {
  readonly [N in keyof M]?: TypeOf<M[N]>;
};

/** Other members are ignored, so a receipt's settlement is a call as it is: `{ type: "postVerdict", ...settlement }`. */
export type Call = { [T in keyof typeof CALLS]: { readonly type: T } & Members<(typeof CALLS)[T]> }[keyof typeof CALLS];

export type JobCall = Extract<Call, { job: unknown }>;

/** Checks a call, and returns it with only its own members, in a fixed order. */
export function parseCall(domain: Domain, call: Call, idempotencyKey: string): Call {
  checked(shortText, idempotencyKey, "the idempotency key");
  if (idempotencyKey === "") throw new EscrowRefusal("CALL_MALFORMED", "the idempotency key is empty");
  const type = checked(oneOf(...(Object.keys(CALLS) as Call["type"][])), call.type, "type");
  const members = Object.entries<Shape<unknown>>(CALLS[type]).map(([name, shape]) => {
    return [name, checked(shape, (call as Record<string, unknown>)[name], name)] as const;
  });
  if (call.type === "fund") parseJob(domain, call.terms);
  else if ("job" in CALLS[type]) parseJob(domain, (call as JobCall).job);
  return { type, ...Object.fromEntries(members) } as Call;
}

/** The id of a job that is given by id or by terms. */
export function parseJob({ chainId, contract }: Domain, value: string | Terms): string {
  const given = checked(job, value, "job");
  if (typeof given === "string") return given;
  if (given.chainId !== chainId || given.contract !== contract) throw new EscrowRefusal("WRONG_LEDGER");
  return jobId(given);
}

export function parseAddress(value: string): `0x${string}` {
  return checked(address, value, "the account") as `0x${string}`;
}

function checked<T>(shape: Shape<T>, value: unknown, name: string): T {
  const fault = shape.fault(value, name);
  if (fault !== undefined) throw new EscrowRefusal("CALL_MALFORMED", fault);
  return value as T;
}
