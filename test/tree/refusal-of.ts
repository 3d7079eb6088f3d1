import { type Diagnostic, Refusal } from "../../services/verdict/diagnostic.js";

/** The diagnostic with which `action` refuses. Success, and any other error, fail the test. */
export function refusalOf(action: () => unknown): Diagnostic {
  try {
    action();
  } catch (error) {
    if (error instanceof Refusal) return error.diagnostic;
    throw error;
  }
  throw new Error("Nothing was refused.");
}
