import { address, digest, text } from "./scalars.js";
import { nullable, openObject, type TypeOf } from "./shape.js";
import { MAX_TEXT } from "./statement.js";
import { termsShape } from "./terms.js";

/** The `candidate.tree` of a receipt for which there was no patch to run. */
export const NO_TREE = "0".repeat(64);

export const serviceMembersShape = openObject({
  terms: termsShape,
  policy: digest,
  payee: address,
  worker: nullable(text(MAX_TEXT)),
});

/** What the predicate of a receipt with terms must also hold. */
export type ServiceMembers = TypeOf<typeof serviceMembersShape>;
