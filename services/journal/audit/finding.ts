const FRESH_COPY = "Get a fresh export. If it fails in the same way, the operator's journal was changed.";

export const FINDING_HINTS = {
  EXPORT_MALFORMED: "Give the file that `fixbond journal export` wrote, unchanged: one JSON object on each line.",
  ENTRY_MALFORMED: `An export's JSON must not be reformatted, as its text is what was hashed. ${FRESH_COPY}`,
  ENTRY_OUT_OF_PLACE: FRESH_COPY,
  ENTRY_CHANGED: FRESH_COPY,
  HISTORY_REWRITTEN: "Keep the export and the checkpoints. A checkpoint from within that range narrows it.",
  JOURNAL_TRUNCATED: "Get an export that is newer than the checkpoint. If it is as short, entries were removed.",
  ENTRY_UNSIGNED: "Get a fresh export, which ends at a checkpoint by a key that still stands.",
  CHECKPOINT_FOREIGN: "Check that the checkpoint and the export are of the same journal.",
};

/** What is wrong with an export. The first bad entry is one of `first` to `last`, and usually they are equal. */
export class Finding extends Error {
  override readonly name = "Finding";

  constructor(
    readonly code: keyof typeof FINDING_HINTS,
    message: string,
    readonly first?: number,
    readonly last = first,
  ) {
    super(message);
  }
}
