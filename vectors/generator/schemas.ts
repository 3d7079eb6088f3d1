import { decisionFileShape } from "../../verifier-js/format/decision.js";
import { erratumShape, signedErratumShape } from "../../verifier-js/format/erratum.js";
import { journalProofShape } from "../../verifier-js/format/journal-proof.js";
import { keyListShape } from "../../verifier-js/format/key-list.js";
import { receiptFileShape } from "../../verifier-js/format/receipt-file.js";
import { serviceMembersShape } from "../../verifier-js/format/service-members.js";
import { settlementShape } from "../../verifier-js/format/settlement.js";
import { statementShape } from "../../verifier-js/format/statement.js";

const $schema = "https://json-schema.org/draft/2020-12/schema";

/** The files of docs/schemas, made from the shapes that the verifier checks. */
export const SCHEMAS = {
  "receipt.schema.json": { $schema, title: "A fixbond receipt file", ...receiptFileShape.schema },
  "statement.schema.json": { $schema, title: "The signed payload of a fixbond receipt", ...statementShape.schema },
  "key-list.schema.json": { $schema, title: "The signed payload of a fixbond key list", ...keyListShape.schema },
  "service-predicate.schema.json": {
    $schema,
    title: "What the predicate of a receipt with terms also holds",
    ...serviceMembersShape.schema,
  },
  "journal-proof.schema.json": {
    $schema,
    title: "The journal member of a receipt with terms",
    ...journalProofShape.schema,
  },
  "settlement.schema.json": {
    $schema,
    title: "The settlement member of a receipt with terms",
    ...settlementShape.schema,
  },
  "decision.schema.json": { $schema, title: "A reviewer's signed decision", ...decisionFileShape.schema },
  "erratum.schema.json": { $schema, title: "The signed payload of a fixbond erratum", ...erratumShape.schema },
  "signed-erratum.schema.json": { $schema, title: "One erratum in a file of errata", ...signedErratumShape.schema },
};
