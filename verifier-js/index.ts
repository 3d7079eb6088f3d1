export type { Expectations } from "./checks/expectations.js";
export type { ExportedTask, FileTree } from "./checks/task.js";
export type { FileContent } from "./encoding/read-json-file.js";
export type { Erratum } from "./format/erratum.js";
export type { Isolation } from "./format/isolation.js";
export type { Predicate, Statement, Verdict } from "./format/statement.js";
export type { Terms } from "./format/terms.js";
export type { ErrorCode } from "./rejection.js";
export type {
  Rejected,
  ServiceFacts,
  VerificationResult,
  Verified,
  VerifiedDecision,
  VerifiedErratum,
} from "./result.js";
export { createVerifier, type Trust, type Verifier, verifyReceipt } from "./verify.js";
