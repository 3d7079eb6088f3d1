import { Refusal } from "../../../verdict/diagnostic.js";
import type { SecondCheckOptions } from "../second-check.js";

export interface ModelSettings {
  /** Of the chat completions endpoint. */
  readonly url: URL;
  readonly name: string;
  readonly key: string | undefined;
  readonly timeoutMilliseconds: number;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Undefined if no model is asked for. Half a setting is refused, so that a slip does not switch the model off. */
export function readModelSettings(env: SecondCheckOptions["env"]): ModelSettings | undefined {
  const [base, name, key, seconds] = ["URL", "NAME", "KEY", "SECONDS"].map(
    (part) => env[`FIXBOND_MODEL_${part}`]?.trim() || undefined,
  );
  if (!base && !name && !key && !seconds) return undefined;
  const url = base && URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) refuse("URL", "must be an http or https URL");
  if (url.username || url.password) refuse("URL", "must not hold a user or a password");
  if (!name) refuse("NAME", "must name the model");
  if (key && !/^[!-~]+$/.test(key)) refuse("KEY", "must be printable ASCII without spaces");
  if (key && url.protocol === "http:" && !LOOPBACK.test(url.hostname)) {
    refuse("URL", "must be https when a key is sent to another host");
  }
  const limit = Number(seconds ?? 120);
  if (!(limit >= 1 && limit <= 300)) refuse("SECONDS", "must be a number from 1 to 300");
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
  return { url, name, key, timeoutMilliseconds: Math.round(limit * 1000) };
}

/** No value is quoted: a key may have been put in the wrong variable. */
function refuse(part: string, rule: string): never {
  throw new Refusal("MODEL_SETTINGS_INVALID", `FIXBOND_MODEL_${part} ${rule}.`, {
    hint: "Correct it, or unset every FIXBOND_MODEL_ variable to do without a language model.",
  });
}
