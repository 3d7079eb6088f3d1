import { inspect } from "node:util";
import { expect, test } from "vitest";
import { readModelSettings } from "../../services/gate/second-check/model/model-settings.js";

const read = (parts: Record<string, string>) =>
  readModelSettings(Object.fromEntries(Object.entries(parts).map(([part, value]) => [`FIXBOND_MODEL_${part}`, value])));

const GOOD = { URL: "https://models.example/v1", NAME: "reader", KEY: "secret" };

test("there is no model unless one is named", () => {
  expect(readModelSettings({ OPENAI_API_KEY: "secret", FIXBOND_MODEL_URL: "" })).toBeUndefined();
});

test.each(["/v1", "/v1/", "/v1/chat/completions", "/v1\r"])("reads the path %j as the endpoint", (path) => {
  const settings = read({ ...GOOD, URL: `https://models.example${path}`, KEY: "secret\r\n" })!;
  expect([settings.url.href, settings.key]).toEqual(["https://models.example/v1/chat/completions", "secret"]);
});

test.each([
  ["URL", ""],
  ["URL", "secret"],
  ["URL", "ftp://models.example"],
  ["URL", "https://me:secret@models.example"],
  ["URL", "http://models.example"],
  ["NAME", ""],
  ["KEY", "secret\nX-Other: 1"],
  ["SECONDS", "0"],
  ["SECONDS", "secret"],
])("refuses %s=%j without quoting a value", (part, value) => {
  expect(() => read({ ...GOOD, [part]: value })).toThrow(
    expect.toSatisfy((error) => {
      const shown = inspect(error);
      return shown.includes("MODEL_SETTINGS_INVALID") && shown.includes(`MODEL_${part} must`) && !/secret/.test(shown);
    }),
  );
});
