import { envelopeShape } from "./envelope.js";
import { closedObject, openObject, type TypeOf } from "./shape.js";

export const receiptFileShape = closedObject(
  { envelope: envelopeShape, keyList: envelopeShape },
  // Reserved for receipts with terms, so that those are refused for what they are and not as malformed.
  { journal: openObject({}), settlement: openObject({}) },
);

export type ReceiptFile = TypeOf<typeof receiptFileShape>;
