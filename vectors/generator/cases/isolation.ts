import { ISOLATIONS } from "../../../verifier-js/format/isolation.js";
import { saying } from "../receipts.js";
import { serviceReceipt } from "../service-receipts.js";
import { type Vector, vector } from "../vector.js";

const IMAGE = "1d".repeat(32);
const SANDBOXES = {
  bubblewrap: {},
  container: { "sandbox.name": "container", "sandbox.image": IMAGE, "sandbox.runtime": "runsc" },
  microvm: { "sandbox.name": "microvm", "sandbox.image": IMAGE, "sandbox.accelerator": "tcg" },
};

/** Spelt out, so that a slip in a verifier's order shows. */
const TOO_WEAK = ["bubblewrap-for-container", "bubblewrap-for-microvm", "container-for-microvm"];

const demanding = (isolation: string, changes: object) =>
  serviceReceipt({ predicate: { "terms.isolation": isolation, ...changes } });

const nothingRan = {
  ...{ "counts.runs": 0, "counts.hidden.passed": 0, "counts.regression.passed": 0, "counts.inProcess.passed": 0 },
  ...{ "sandbox.name": "none", worker: null },
};
const failed = { verdict: "FAIL", reason: "BUG_NOT_FIXED", "counts.hidden.passed": 1 };
const held = { verdict: "INCONCLUSIVE", reason: "SANDBOX_FAULT" };
const noPatch = { verdict: "FAIL", reason: "NO_ACCEPTABLE_PATCH", "candidate.tree": "0".repeat(64) };

export const isolationCases: Vector[] = [
  ...ISOLATIONS.flatMap((ran) =>
    ISOLATIONS.map((demanded) => {
      const name = `${ran}-for-${demanded}`;
      const expected = TOO_WEAK.includes(name) ? "ISOLATION_TOO_WEAK" : "valid";
      return vector(`isolation-${name}`, expected, demanding(demanded, SANDBOXES[ran]));
    }),
  ),
  vector("isolation-weak-fail", "ISOLATION_TOO_WEAK", demanding("microvm", failed)),
  vector("isolation-weak-hold", "ISOLATION_TOO_WEAK", demanding("microvm", held)),
  vector("isolation-unknown-sandbox", "ISOLATION_TOO_WEAK", demanding("bubblewrap", { "sandbox.name": "Microvm" })),
  vector("isolation-no-patch", "valid", demanding("microvm", { ...nothingRan, ...noPatch })),
  vector("isolation-no-worker", "valid", demanding("microvm", { ...nothingRan, ...held })),
  vector("isolation-pass-without-runs", "VERDICT_CONTRADICTS_FACTS", demanding("microvm", nothingRan)),
  vector("sandbox-without-terms", "valid", saying(SANDBOXES.microvm)),
  vector("sandbox-image-prefixed", "STATEMENT_MALFORMED", saying({ "sandbox.image": `sha256:${IMAGE}` })),
  vector("sandbox-accelerator-null", "STATEMENT_MALFORMED", saying({ "sandbox.accelerator": null })),
  vector("sandbox-runtime-long", "STATEMENT_MALFORMED", saying({ "sandbox.runtime": "x".repeat(201) })),
];
