import { answerOf } from "./answer-of.js";
import { askModel } from "./model/ask-model.js";
import type { ModelProvider } from "./model/model-provider.js";
import type { Finding, Proposal, SecondCheck, SignedReceipt } from "./second-check.js";
import type { VerifierProcess } from "./verifier/verifier-process.js";

// A finding's reason may be published. The model's own words may quote the patch, so they stay in its answer.
const MODEL_HOLDS = {
  disagree: "The language model objects to the patch.",
  unsure: "The language model gave no clear answer about the patch.",
};

export function joinChannels(verifier: VerifierProcess, model?: ModelProvider): SecondCheck {
  const closing = new AbortController();

  async function checkVerdict({ payload, evidence, salt, bugReport, patch }: Proposal): Promise<Finding> {
    const derived = await answerOf("evidence", () =>
      verifier.ask({ kind: "evidence", payload: base64(payload), evidence, salt, hasPatch: patch !== null }),
    );
    const { opinion, reason, verdict } = derived;
    // So the model can only take an agreed PASS away.
    if (!model || opinion !== "agree" || verdict !== "PASS" || patch === null) {
      return { opinion, reason, verdict, answers: [derived] };
    }
    const read = await answerOf("model", () => askModel(model, { bugReport, patch }, closing.signal));
    const held = read.opinion === "agree" ? {} : { opinion: read.opinion, reason: MODEL_HOLDS[read.opinion] };
    return { opinion, reason, verdict, answers: [derived, read], ...held };
  }

  function checkSigned(kind: "signature" | "receipt"): SecondCheck["checkReceipt"] {
    return ({ file, root, id }: SignedReceipt) =>
      answerOf(kind, () => verifier.ask({ kind, file: base64(file), root, id }));
  }

  return {
    checkVerdict,
    checkSignature: checkSigned("signature"),
    checkReceipt: checkSigned("receipt"),
    close: () => {
      closing.abort();
      return verifier.close();
    },
  };
}

function base64(content: Uint8Array | string): string {
  return Buffer.from(content).toString("base64");
}
