import fc from "fast-check";
import { expect, test } from "vitest";
import { checkFile } from "../../services/gate/policy/check-file.js";
import { checkPolicy, testPolicy } from "../../services/gate/policy/check-policy.js";
import { parsePolicyFile } from "../../services/gate/policy/files/parse-policy-file.js";
import { hashPolicy } from "../../services/gate/policy/files/policy-files.js";
import { Source } from "../../services/gate/policy/files/source.js";
import { BARE, dataOf, SHIPPED } from "./shipped.js";
import { ACTION_TYPES } from "../../services/gate/actions/actions.js";

const FILE = `action: task.create
class: R1
facts:
  actorTasks: int
rules:
  quota: actorTasks < 10
  size: >-
    parameters.bytes > 0 &&
    parameters.files > 0
examples:
  - name: first
    context: { actor: a, role: client }
    parameters: { upload: u, bytes: 1, files: 1 }
    facts: { actorTasks: 9, actorActionsLastHour: 0 }
    expect: allow
  - name: second
    facts: { actorTasks: 10 }
    expect: deny
    broken: [quota]
`;

async function mistakes(content: string | Uint8Array): Promise<string[]> {
  const { diagnostics } = await checkFile("a.yaml", content, { prove: false });
  return diagnostics.map(({ code, path, line, column }) => `${code} ${path}:${line}:${column}`);
}

test.each([
  ["task.create", "task.make", "ACTION_UNKNOWN", "1:9"],
  ["class: ", "class:\u00a0", "SYNTAX_INVALID", "2:7"],
  ["[quota]\n", "[quota]\n```\n", "SYNTAX_INVALID", "20:1"],
  ["R1", "R0", "POLICY_CLASS_DEMOTED", "2:8"],
  ["R1", "r1", "FIELD_INVALID", "2:8"],
  ["class: R1\n", "", "FIELD_MISSING", "1:1"],
  ["facts:\n", "mode: observe\nfacts:\n", "FIELD_UNKNOWN", "3:1"],
  [": int", ": money", "POLICY_FACT_TYPE", "4:15"],
  [": int\n", ": int\n  mood: int\n", "POLICY_FACT_UNKNOWN", "5:9"],
  ["  actorTasks: int\n", "", "POLICY_FACT_UNDECLARED", "5:10"],
  ["actorTasks < 10", "10", "FIELD_INVALID", "6:10"],
  ["actorTasks < 10", "0 < actorTask", "POLICY_RULE_NAME_UNKNOWN", "6:14"],
  ["actorTasks < 10", '"0 < \\"a\\""', "POLICY_RULE_TYPE", "6:16"],
  ["actorTasks < 10", "!false && actorTasks < 10", "SYNTAX_INVALID", "6:10"],
  ["actorTasks < 10", "! (actorTasks < 10)", "SYNTAX_INVALID", "6:10"],
  ["actorTasks < 10", "*limit", "SYNTAX_INVALID", "6:10"],
  ["  size:", "  quota:", "SYNTAX_INVALID", "7:3"],
  ["  size:", "  __proto__:", "SYNTAX_INVALID", "7:3"],
  ["files > 0", "files > 0.5", "POLICY_RULE_UNTRANSLATABLE", "9:24"],
  ["bytes: 1", 'bytes: "1"', "FIELD_INVALID", "13:37"],
  ["actorTasks: 10", "actorTask: 10", "FIELD_UNKNOWN", "17:14"],
  ["< 10", "<= 10", "POLICY_EXAMPLE_FAILED", "18:13"],
  ["[quota]", "[size]", "POLICY_EXAMPLE_FAILED", "18:13"],
  ["[quota]\n", "[quota]\n---\nrules: {}\n", "SYNTAX_INVALID", "20:1"],
])("%j changed to %j gives %s", async (from, to, code, place) => {
  expect(await mistakes(FILE.replace(from, to))).toEqual([`${code} a.yaml:${place}`]);
});

test("a class can be raised", async () => {
  expect(await mistakes(FILE.replace("R1", "R3"))).toEqual([]);
});

test.each(ACTION_TYPES.filter((type) => type !== "job.read"))("%s cannot be demoted by one class", (type) => {
  const lowered = BARE[`${type}.yaml`]!.replace(/class: R(\d)/, (_, level) => `class: R${level - 1}`);
  expect(parsePolicyFile(new Source("a.yaml", lowered)).diagnostics).toMatchObject([{ code: "POLICY_CLASS_DEMOTED" }]);
});

test.each<[string, (text: string) => string | Buffer]>([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a byte order mark", (text) => `\ufeff${text}`],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["no last line feed", (text) => text.trimEnd()],
  ["blank lines at the end", (text) => `${text}\n\n`],
])("with %s, the hash and the positions are the same", async (_, save) => {
  const saved = Object.entries(SHIPPED).map(([name, text]) => [name, save(text)]);
  expect(hashPolicy(Object.fromEntries(saved.reverse()))).toBe(hashPolicy(SHIPPED));
  expect(await mistakes(save(FILE))).toEqual([]);
  expect(await mistakes(save(FILE.replace("files > 0", "files > 0.5")))).toEqual([
    "POLICY_RULE_UNTRANSLATABLE a.yaml:9:24",
  ]);
});

test("the hash covers every policy file and nothing else", () => {
  const changed = Object.entries(SHIPPED).map(([name, text]) =>
    hashPolicy({ ...SHIPPED, [name]: `# Edited.\n${text}` }),
  );
  expect(new Set([hashPolicy(SHIPPED), ...changed]).size).toBe(ACTION_TYPES.length + 1);
  expect(hashPolicy({ ...SHIPPED, "README.md": "x", "._job.read.yaml": "x", "job.read.yaml~": "x" })).toBe(
    hashPolicy(SHIPPED),
  );
});

test("input past a limit is refused", async () => {
  const levels = Array.from({ length: 12 }, (_, at) => `k${at + 1}: &k${at + 1} [${`*k${at}, `.repeat(9)}]`);
  expect(await mistakes(["k0: &k0 x", ...levels].join("\n"))).toEqual(["SYNTAX_INVALID a.yaml:1:1"]);
  expect((await mistakes("[".repeat(20_000)))[0]).toContain("SYNTAX_INVALID");
  expect((await mistakes("#".repeat(200_000)))[0]).toContain("FILE_TOO_LARGE");
  expect((await mistakes(Buffer.from([0xc3, 0x28])))[0]).toContain("FILE_NOT_TEXT");
  const many = Object.fromEntries(Array.from({ length: 65 }, (_, index) => [`${index}.yaml`, ""]));
  await expect(checkPolicy(many)).rejects.toMatchObject({ diagnostic: { code: "POLICY_TOO_LARGE" } });
});

test("two files for one action, no files, and no examples are each reported", async () => {
  const twice = await checkPolicy({ ...BARE, "z.yml": FILE });
  expect(twice).toMatchObject({ sound: false, diagnostics: [{ code: "POLICY_FILE_DUPLICATE", path: "z.yml" }] });
  expect((await checkPolicy({})).diagnostics.map(({ code }) => code)).toEqual(
    ACTION_TYPES.map(() => "POLICY_FILE_MISSING"),
  );
  expect(await testPolicy(BARE)).toMatchObject({ passed: false, diagnostics: [{ code: "POLICY_NO_EXAMPLES" }] });
});

test.each(ACTION_TYPES)("each shipped rule of %s has an example that breaks it", (type) => {
  const { rules, examples } = dataOf(type);
  expect(new Set(examples!.flatMap(({ broken }) => broken ?? []))).toEqual(new Set(Object.keys(rules!)));
});

test("a damaged file gives a policy or a placed diagnostic, never an exception", () => {
  const junk = fc.string({ unit: fc.constantFrom(..."\n\t :-#&*!|>\"'[]{},?%@`a1\u00a0"), maxLength: 4 });
  fc.assert(
    fc.property(fc.nat(FILE.length), fc.nat(12), junk, (at, cut, text) => {
      const { policy, diagnostics } = parsePolicyFile(
        new Source("a.yaml", FILE.slice(0, at) + text + FILE.slice(at + cut)),
      );
      expect(policy !== undefined || diagnostics.length > 0).toBe(true);
      for (const { line, column } of diagnostics) expect(Math.min(line!, column!)).toBeGreaterThan(0);
    }),
    { seed: 4, numRuns: 300 },
  );
});
