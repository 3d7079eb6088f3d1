import type { Random } from "./random.js";

const TOKENS = [
  ...'{}[]",:\\/ \t\r\n\f\v\0\x1f\x7f=-_+.0eE\u0085\u00a0\u2028\ufeff\uffff\u0661é😀',
  ...["null", "true", "NaN", "-Infinity", "-0", "01", ".0", "e0", "1e999", "9".repeat(5000), "//", "/**/"],
  ...['\\"', "\\\\", "\\/", "\\u0041", "\\u00E9", "\\u+041", "\\u0_41", "\\x41", "\\ud800", "\\ud83d\\ude00", "\\\n"],
  ...['"a":1,', '"a":1,"\\u0061":2,', '"__proto__":{},', '"payload":"",', '"total":1,', '"journal":{},'],
  ...[29, 30, 31, 32].flatMap((depth) => ["[".repeat(depth), `"":${"[".repeat(depth)}${"]".repeat(depth)},`]),
].map((token) => Buffer.from(token));
const BAD_UTF8 = ["80", "c0af", "e9", "eda080", "f4908080", "f09f98", "fffe", "feff"].map((hex) =>
  Buffer.from(hex, "hex"),
);

/** Most of a receipt is base64, so half of the edits are aimed at the punctuation around it. */
function place(bytes: Buffer, random: Random): number {
  if (random.oneIn(12)) return random.pick([0, 1, bytes.length]);
  const start = random.below(bytes.length + 1);
  if (random.oneIn(2)) return start;
  const marks = [...bytes.toString("latin1").matchAll(/[{}[\]",:]/g)];
  return marks.length === 0 ? start : random.pick(marks).index + random.below(2);
}

export function mutateBytes(bytes: Buffer, random: Random): Buffer {
  const at = place(bytes, random);
  const splice = (removed: number, added: Buffer) =>
    Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
  const token = () => splice(random.below(2), random.pick(TOKENS));
  const edited = random.pick([
    token,
    token,
    token,
    () => splice(1, Buffer.of((bytes[at] ?? 0) ^ (1 << random.below(8)))),
    () => splice(1, random.bytes(1)),
    () => splice(0, random.pick(BAD_UTF8)),
    () => splice(1 + random.below(random.pick([2, 80])), Buffer.of()),
    () => splice(0, bytes.subarray(at, at + random.below(120))),
    () => bytes.subarray(0, at),
  ])();
  return random.oneIn(5) ? mutateBytes(edited, random) : edited;
}
