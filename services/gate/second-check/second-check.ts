import type { Evidence } from "../../verdict/evidence.js";

export type Opinion = "agree" | "disagree" | "unsure";
export type DerivedVerdict = "PASS" | "FAIL" | "INCONCLUSIVE" | "NONE";

/** `model` is the language model. The others are the Python verifier, one for each thing that it is asked. */
export type Channel = "evidence" | "model" | "signature" | "receipt";

export const MAX_REASON_LENGTH = 500;

export interface Answer {
  readonly channel: Channel;
  readonly opinion: Opinion;
  /** One printable line of at most MAX_REASON_LENGTH characters. It names no test. The model's is untrusted text. */
  readonly reason: string;
  /** The verdict that the channel derived or read by itself. Always NONE from the model, which approves nothing. */
  readonly verdict: DerivedVerdict;
}

/** The channels together. `opinion` and `verdict` are the facts `secondCheck` and `secondVerdict`. */
export interface Finding {
  /** `agree` only if every channel that was asked agrees. Otherwise `disagree` if one does, or else `unsure`. */
  readonly opinion: Opinion;
  /** Never the model's words, which may quote the patch. */
  readonly reason: string;
  /** What the Python verifier derived from the evidence. */
  readonly verdict: DerivedVerdict;
  /** One for each channel that was asked. The model is asked only about a PASS that the verifier agrees with. */
  readonly answers: readonly Answer[];
}

/** A verdict before it is stored or signed, with its own reason: never one of the two SECOND_CHECK reasons. */
export interface Proposal {
  /** The statement's canonical bytes. */
  readonly payload: Uint8Array;
  readonly evidence: Evidence;
  /** The task's salt, in hex. */
  readonly salt: string;
  readonly bugReport: Uint8Array;
  /** The patch as submitted. Null if no acceptable patch came, which is what NO_ACCEPTABLE_PATCH must rest on. */
  readonly patch: Uint8Array | null;
}

export interface SignedReceipt {
  /** The receipt's file, as JSON. */
  readonly file: Uint8Array | string;
  /** The root public key's text. */
  readonly root: string;
  /** The id that it must have: the SHA-256 of the stored payload. */
  readonly id: string;
}

/** No method rejects: a time-out, a crash or a malformed answer is `unsure`. Calls may overlap. */
export interface SecondCheck {
  checkVerdict(proposal: Proposal): Promise<Finding>;
  /** Before the settlement is signed. The file needs only `envelope` and `keyList`; attachments are not looked at. */
  checkSignature(receipt: SignedReceipt): Promise<Answer>;
  /** Before release: the whole file, with its journal proof and settlement, as a stranger would check it. */
  checkReceipt(receipt: SignedReceipt): Promise<Answer>;
  /** Ends the verifier's process. Later answers are `unsure`. */
  close(): Promise<void>;
}

/** For `openSecondCheck(options): Promise<SecondCheck>`, in open-second-check.ts. */
export interface SecondCheckOptions {
  /** The data folder, where the verifier's Python environment is built on first use. */
  readonly home: string;
  /** Where the model's settings are read from, such as `process.env`. Without them there is no model. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Stops the building of the environment. */
  readonly signal?: AbortSignal | undefined;
}
