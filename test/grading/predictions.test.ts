import { truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fileName } from "../../services/grading/file-name.js";
import { parsePredictions } from "../../services/grading/predictions/parse-predictions.js";
import { readPredictions } from "../../services/grading/predictions/read-predictions.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import { scratch } from "../tree/scratch.js";

const row = (id: unknown, patch: unknown = "diff", model: unknown = "m") => ({
  instance_id: id,
  model_name_or_path: model,
  model_patch: patch,
});
const lines = (...rows: unknown[]) => rows.map((one) => `${JSON.stringify(one)}\n`).join("");
const parse = (text: string | Buffer) => parsePredictions(Buffer.from(text));
const SEED = { seed: 9, numRuns: 200 };

const LAYOUTS: ((rows: ReturnType<typeof row>[]) => string)[] = [
  (rows) => lines(...rows),
  (rows) => rows.map((one) => `\ufeff ${JSON.stringify(one)} `).join("\n\n"),
  (rows) => JSON.stringify(rows),
  (rows) => JSON.stringify(rows, null, 2),
  (rows) => JSON.stringify(Object.fromEntries(rows.map((one) => [one.instance_id, one])), null, 2),
  (rows) => JSON.stringify(Object.fromEntries(rows.map(({ instance_id, ...rest }) => [instance_id, rest]))),
];
const SAVINGS: ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  (text) => Buffer.from(text.replaceAll("\n", "\r")),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
];

describe("predictions", () => {
  it("are the same in every layout and encoding", () => {
    const patches = fc.array(fc.string({ unit: "binary" }), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(patches, fc.constantFrom(...LAYOUTS), fc.constantFrom(...SAVINGS), (texts, layout, save) => {
        const expected = texts.map((text, at) => ({ id: `é-${at}`, model: "m", patch: `+${text}\r\n NaN\u2028` }));
        const file = save(layout(expected.map(({ id, patch }) => row(id, patch))));
        expect(parse(file)).toEqual({ predictions: expected, diagnostics: [] });
      }),
      SEED,
    );
  });

  it("keep their other rows whatever one line holds", () => {
    const junk = fc.oneof(fc.uint8Array(), fc.json().map(Buffer.from));
    fc.assert(
      fc.property(junk, (bytes) => {
        const file = Buffer.concat([Buffer.from(lines(row("a"))), bytes, Buffer.from(`\n${lines(row("z"))}`)]);
        expect(parse(file).predictions.map(({ id }) => id)).toEqual(["a", "z"]);
      }),
      SEED,
    );
  });

  it("name each bad row's place and cause", () => {
    const text = `{"instance_id": "cut\n${lines([], { model_patch: "" }, row("a", 7), row("b", "\ud800"), row("c", "d", {}))}`;
    const { predictions, diagnostics } = parse(Buffer.concat([Buffer.from(text), Buffer.from('"\xe9"', "latin1")]));
    expect(diagnostics.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^line 1 is not valid JSON/),
      "line 2 is not a JSON object.",
      expect.stringMatching(/^line 3 has no instance_id/),
      "line 7 is not UTF-8 text.",
    ]);
    expect(predictions).toMatchObject([
      { id: "a", patch: { message: "line 4 has a model_patch that is neither text nor null." } },
      { id: "b", patch: { message: expect.stringContaining("surrogate") } },
      { id: "c", model: "m", patch: { message: expect.stringContaining("model_name_or_path") } },
    ]);
  });

  it("count null, NaN, blank and absent patches as empty", () => {
    const text = `${lines(row("a", null), row("b", " \n"), { instance_id: 3 })}{"instance_id":"NaN","model_patch":NaN}`;
    expect(parse(text)).toMatchObject({
      predictions: ["a", "b", "3", "NaN"].map((id) => ({ id, model: "m", patch: "" })),
      diagnostics: [{ code: "PREDICTION_HAS_NO_PATCH" }],
    });
  });

  it("take the last of a model's rows for an id, and keep models apart", () => {
    expect(parse(lines(row("a", "1"), row("a", "2", "other"), row("a", "3")))).toMatchObject({
      predictions: [
        { model: "m", patch: "3" },
        { model: "other", patch: "2" },
      ],
      diagnostics: [{ code: "PREDICTION_REPEATED", message: expect.stringMatching(/line 3 .* line 1/) }],
    });
  });

  it.each([
    ["nothing", " \n", /no rows/],
    ["a patch", "diff --git a/x b/x\n--- a/x\n", /line 1 is not valid JSON/],
    ["a list that was cut short", `[\n${JSON.stringify(row("a"))},\n${JSON.stringify(row("b"))}\n`, /not valid JSON/],
    ["too many rows", "x\n".repeat(100_001), /more than 100000 rows/],
    ["too many models", lines(...Array.from({ length: 1001 }, (_, at) => row("a", "", at))), /1000 models/],
  ])("are refused if they are %s", (_, text, cause) => {
    expect(() => parse(text)).toThrow(cause);
    expect(() => parse(text)).toThrow(Refusal);
  });

  it("are refused unread past the size limit", async () => {
    const path = join(scratch({ big: "" }), "big");
    truncateSync(path, 2 ** 40);
    await expect(readPredictions(path)).rejects.toThrow("larger than 256 MiB");
  });
});

describe("fileName", () => {
  it("gives each text a harmless name of its own", () => {
    const texts = new Set([
      ...["..", ".", "a/b", "a_b", "a__b", "-rf", "\ud800", "\ud801", "x".repeat(999), fileName("a/b")],
      ...fc.sample(fc.string({ unit: "binary" }), SEED),
    ]);
    const names = new Set([...texts].map(fileName));
    expect(names.size).toBe(texts.size);
    for (const name of names) expect(name).toMatch(/^[A-Za-z0-9][\w.+-]{0,119}$/);
    expect(fileName("django__django-11099")).toBe("django__django-11099");
  });
});
