import { envelopeShape } from "./envelope.js";
import { closedObject, openObject, type TypeOf } from "./shape.js";

export const receiptFileShape = closedObject(
  { envelope: envelopeShape, keyList: envelopeShape },
  // For receipts with terms. Their members are checked later, once it is known that they belong here.
  { journal: openObject({}), settlement: openObject({}) },
);

export type ReceiptFile = TypeOf<typeof receiptFileShape>;
