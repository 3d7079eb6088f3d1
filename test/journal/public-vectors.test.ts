import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { verifyConsistency, verifyInclusion } from "../../verifier-js/journal/merkle.js";
import { formatNote, isSignedBy, parseNote, SIGNATURE } from "../../verifier-js/journal/signed-note.js";
import { parseVerifierKey } from "../../verifier-js/journal/verifier-key.js";

// Other projects' vectors. They are not in this repository, so these tests run only where they lie beside it.
const folder = join(packageRoot, "../shared/vectors");
const read = (path: string) => readFileSync(join(folder, path), "utf8");
const hex = (base64: string) => Buffer.from(base64, "base64").toString("hex");

function casesIn(kind: string) {
  const names = readdirSync(join(folder, "rfc6962-merkle", kind), { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => name.endsWith(".json"))
    .map((name) => ({ name, ...JSON.parse(read(`rfc6962-merkle/${kind}/${name}`)) }));
}

describe.skipIf(!existsSync(folder))("published vectors", () => {
  test("RFC 6962 inclusion", () => {
    const cases = casesIn("inclusion");
    expect(cases).toHaveLength(98);
    for (const { name, leafHash, leafIdx, proof, treeSize, root, wantErr } of cases) {
      const tree = { size: treeSize, root: hex(root) };
      expect(verifyInclusion(hex(leafHash), leafIdx, (proof ?? []).map(hex), tree), name).toBe(!wantErr);
    }
  });

  test("RFC 6962 consistency, except that a root of 12 bytes is no root", () => {
    const cases = casesIn("consistency");
    expect(cases).toHaveLength(98);
    const differing = cases.filter(({ size1, root1, size2, root2, proof, wantErr }) => {
      const [older, newer] = [
        { size: size1, root: hex(root1) },
        { size: size2, root: hex(root2) },
      ];
      return verifyConsistency(older, newer, (proof ?? []).map(hex)) === wantErr;
    });
    expect(differing.map(({ name }) => name)).toEqual(["additional/sizes-are-equal-one-and-proof-is-empty.json"]);
  });

  test("C2SP signed note", () => {
    const key = parseVerifierKey(read("signed-note/example.vkey"), SIGNATURE)!;
    const note = parseNote(read("signed-note/example.note"))!;
    expect(isSignedBy(note, key)).toBe(true);
    expect(formatNote(note)).toBe(read("signed-note/example.note"));
    expect(isSignedBy({ ...note, text: note.text.toLowerCase() }, key)).toBe(false);
  });
});
