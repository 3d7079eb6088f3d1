import { envelopeShape } from "../../../verifier-js/format/envelope.js";
import { anyString, digest, oneOf } from "../../../verifier-js/format/scalars.js";
import { array, closedObject, type TypeOf } from "../../../verifier-js/format/shape.js";

export const EXPORT_FORMAT = "fixbond-journal/v1";

export const MAX_CHECKPOINTS = 256;

export const MAX_LINE_LENGTH = 4 * 1024 * 1024;

export const headerShape = closedObject({
  format: oneOf(EXPORT_FORMAT),
  keyList: envelopeShape,
  /** The largest covers the whole export. The others narrow down a rewrite, or carry cosignatures. */
  checkpoints: array(anyString, 1, MAX_CHECKPOINTS),
  /** What the next entry's `previous` would be. With it, an edit of the last entry can be named like any other. */
  lastLeaf: digest,
});

/** An export's first line. Each further line is one entry. */
export type ExportHeader = TypeOf<typeof headerShape>;
