import { checkStatement } from "../../../verifier-js/checks/statement.js";
import { readJsonFile } from "../../../verifier-js/encoding/read-json-file.js";
import { openEnvelope } from "../../../verifier-js/format/envelope.js";
import { receiptFileShape } from "../../../verifier-js/format/receipt-file.js";
import { requireShape } from "../../../verifier-js/format/shape.js";
import { PAYLOAD_TYPE, type Statement } from "../../../verifier-js/format/statement.js";
import { HINTS, Rejection } from "../../../verifier-js/rejection.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readFileStart } from "../verify/read-file-start.js";
import { verifyFiles } from "../verify/verify-files.js";

/** What a receipt says. Only with a root key is it also known who said it. */
export async function readStatement(path: string, root: string | undefined): Promise<Statement> {
  if (root !== undefined) {
    const result = await verifyFiles(path, { root });
    if (!result.valid) throw new Refusal(result.code, result.message, { hint: result.hint, path });
    return result.statement;
  }
  const what = "The receipt";
  try {
    const content = readJsonFile(await readFileStart(path, "the receipt"), what);
    const { envelope } = requireShape(receiptFileShape, content, "RECEIPT_MALFORMED", what);
    return checkStatement(openEnvelope(envelope, PAYLOAD_TYPE, what).payload);
  } catch (error) {
    throw error instanceof Rejection
      ? new Refusal(error.code, error.message, { hint: HINTS[error.code], path })
      : error;
  }
}
