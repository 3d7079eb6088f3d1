import { sha256 } from "../verdict/tree/tree.js";

/** A name for one file that stands for any text. No two texts get the same, since no plain name has a `+`. */
export function fileName(text: string): string {
  if (/^[A-Za-z0-9][\w.-]{0,119}$/.test(text)) return text;
  const readable = text.replace(/[^\w.-]+/g, "_").replace(/^[^A-Za-z0-9]+/, "");
  // JSON keeps lone surrogates apart, which UTF-8 would not.
  return `${readable.slice(0, 60) || "name"}+${sha256(JSON.stringify(text)).slice(0, 16)}`;
}
