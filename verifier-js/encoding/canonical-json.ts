import canonicalize from "canonicalize";
import { Rejection } from "../rejection.js";
import { parseJson } from "./parse-json.js";

/** A value's RFC 8785 form. */
export function canonicalBytes(value: unknown): Uint8Array {
  return new TextEncoder().encode(canonicalize(value));
}

/** Parses signed bytes, which must be the RFC 8785 form of a value whose numbers are all safe integers. */
export function parseCanonical(payload: Uint8Array, what: string): unknown {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(payload);
    const value = parseJson(text, what);
    if (hasOnlySafeIntegers(value) && canonicalize(value) === text) return value;
  } catch {
    // Bad UTF-8, bad JSON and lone surrogates have no canonical form either.
  }
  throw new Rejection("PAYLOAD_NOT_CANONICAL", `${what} has a signed payload that is not canonical JSON.`);
}

function hasOnlySafeIntegers(value: unknown): boolean {
  if (typeof value === "number") return Number.isSafeInteger(value);
  return typeof value !== "object" || value === null || Object.values(value).every(hasOnlySafeIntegers);
}
