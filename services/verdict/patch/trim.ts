// String.trimEnd would also take byte A0, which ends many UTF-8 characters, and /x+$/ takes quadratic time.
function withoutTrailing(text: string, characters: string): string {
  let end = text.length;
  while (end > 0 && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

export function withoutCr(text: string): string {
  return withoutTrailing(text, "\r");
}

export function withoutTrailingSpace(text: string): string {
  return withoutTrailing(text, " \t\r");
}

export function isBlank(text: string): boolean {
  return withoutTrailingSpace(text) === "";
}

/** A UTF-8 byte-order mark, as Latin-1. */
export const BOM = "\xef\xbb\xbf";
