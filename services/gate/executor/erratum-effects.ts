import { parseCanonical } from "../../../verifier-js/encoding/canonical-json.js";
import { ERRATUM_TYPE, erratumShape } from "../../../verifier-js/format/erratum.js";
import { requireShape } from "../../../verifier-js/format/shape.js";
import { signCheckpoint } from "../../journal/sign-checkpoint.js";
import { openJournalSigner } from "../../signing/keys/open-journal-signer.js";
import { signEnvelope } from "../../signing/sign-envelope.js";
import type {} from "../records/tables.js";
import { type Effects, present } from "./effect.js";
import { keyValidAt } from "./receipt-key.js";

export const ERRATUM_EFFECTS: Effects<"erratum.sign"> = {
  "erratum.sign": {
    // The signature is stored with the journal's entry or not at all, so a crash leaves no erratum half made.
    async begin({ material, keys, certificate, parameters }, tx) {
      const payload = present(material.erratumDraft, "payload");
      const what = "The new erratum";
      const erratum = requireShape(erratumShape, parseCanonical(payload, what), "STATEMENT_MALFORMED", what);
      const envelope = await signEnvelope(await keyValidAt(keys, erratum.issuedAt), ERRATUM_TYPE, payload);
      const { task, job, receipt, source } = erratum;
      const row = { id: parameters.erratum, task, job, receipt, source, certificate };
      await tx
        .insertInto("gate_errata")
        .values({ ...row, envelope: JSON.stringify(envelope) })
        .execute();
      return undefined;
    },
    // It is published once a checkpoint covers it. If this one is lost, the journal's next does as well.
    async finish({ db, home, clock, parameters }) {
      await signCheckpoint(db, await openJournalSigner(home, clock()), clock());
      return { id: parameters.erratum };
    },
  },
};
