import { keyListShape } from "../../verifier-js/format/key-list.js";
import { receiptFileShape } from "../../verifier-js/format/receipt-file.js";
import { statementShape } from "../../verifier-js/format/statement.js";

const $schema = "https://json-schema.org/draft/2020-12/schema";

/** The files of docs/schemas, made from the shapes that the verifier checks. */
export const SCHEMAS = {
  "receipt.schema.json": { $schema, title: "A fixbond receipt file", ...receiptFileShape.schema },
  "statement.schema.json": { $schema, title: "The signed payload of a fixbond receipt", ...statementShape.schema },
  "key-list.schema.json": { $schema, title: "The signed payload of a fixbond key list", ...keyListShape.schema },
};
