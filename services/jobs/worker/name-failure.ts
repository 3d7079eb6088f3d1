import { HostError } from "../../../sandbox/host-error.js";
import { ApiError } from "../../client/api-error.js";
import { Refusal } from "../../verdict/diagnostic.js";

/** What may be logged of an error. Its message can quote a test, a patch or a password, so that is never part of it. */
export function nameFailure(error: unknown): { code: string; hint?: string; at?: string } {
  if (error instanceof HostError) return { code: error.code, hint: error.hint };
  if (error instanceof Refusal) return { code: error.diagnostic.code };
  if (error instanceof ApiError) return { code: error.code };
  if (!(error instanceof Error)) return { code: "INTERNAL_ERROR" };
  const { code } = error as NodeJS.ErrnoException;
  const [, frames] = error.message === "" ? [] : (error.stack ?? "").split(error.message);
  const at = /^\s+at (.*)$/m.exec(frames ?? "")?.[1];
  return { code: typeof code === "string" ? code : error.name, ...(at === undefined ? {} : { at }) };
}
