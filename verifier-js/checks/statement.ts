import { parseCanonical } from "../encoding/canonical-json.js";
import { isObject, requireShape } from "../format/shape.js";
import { PREDICATE_TYPE, type Statement, STATEMENT_TYPE, statementShape } from "../format/statement.js";
import { Rejection } from "../rejection.js";

export function checkStatement(payload: Uint8Array): Statement {
  const value = parseCanonical(payload, "The receipt");
  if (!isObject(value) || value._type !== STATEMENT_TYPE || value.predicateType !== PREDICATE_TYPE) {
    throw new Rejection("STATEMENT_UNSUPPORTED", `The signed content is not a statement of type ${PREDICATE_TYPE}.`);
  }
  return requireShape(statementShape, value, "STATEMENT_MALFORMED", "The receipt's statement");
}
