/** Controls, characters that draw nothing, and spaces that pass for the plain one. */
const UNSEEN = /((?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;
/** Ordinary writing needs these: carriage returns, wide and fixed spaces, joiners, and emoji's variation selectors. */
const IN_WRITING = /^(?:[\r\p{Zs}]|\u200c|\u200d|\ufe0e|\ufe0f)$/u;

export type Piece = string | { readonly codePoint: string };

/** Splits a text so that each character that could hide or reorder what is around it stands apart, by its name. */
export function reveal(text: string, prose = false): Piece[] {
  return text.split(UNSEEN).flatMap((part, index): Piece[] => {
    if (index % 2 === 0 || (prose && IN_WRITING.test(part))) return part === "" ? [] : [part];
    return [{ codePoint: `U+${(part.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}` }];
  });
}
