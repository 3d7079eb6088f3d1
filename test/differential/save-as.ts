import type { Random } from "./random.js";

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

function reorder(_name: string, value: unknown): unknown {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? Object.fromEntries(Object.entries(value).reverse()) : value;
}

/** The same JSON value, as some editor, shell or JSON library might save it. */
export function saveAs(value: unknown, random: Random): Buffer {
  const letter = random.pick([..."aeiyAJ="]);
  const laidOut = JSON.stringify(value, random.oneIn(2) ? reorder : undefined, random.pick([0, 2, 4, "\t"]))
    .replaceAll("\n", random.pick(["\n", "\r\n", "\r"]))
    .replaceAll("/", random.pick(["/", "\\/"]))
    .replaceAll(letter, random.pick([letter, escaped(letter)]));
  const text = random.pick(["", "\ufeff"]) + random.pick(["", " ", "\n"]) + laidOut + random.pick(["", "\n", "\r\n"]);
  const encoding = random.pick(["utf8", "utf16le", "utf16be"] as const);
  return encoding === "utf16be" ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, encoding);
}
