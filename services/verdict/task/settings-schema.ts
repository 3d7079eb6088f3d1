import { z } from "zod";
import { treePath } from "../tree/paths.js";
import { requirementName } from "./requirement.js";

// The YAML is read without type guessing, so every scalar arrives as the text that was typed: 3.10 stays "3.10".
// Each message completes a sentence that starts with the setting's name.

const text = z.string({ error: (issue) => (issue.input === undefined ? "is missing" : "must be text") }).trim();

function wholeNumber(least: number, most: number) {
  const error = `must be a whole number from ${least} to ${most}, without a unit`;
  return z
    .string({ error })
    .trim()
    .regex(/^\+?\d+(\.0)?$/, { error })
    .transform(Number)
    .refine((value) => value >= least && value <= most, { error });
}

function listOf(item: z.ZodType<string, string>) {
  const list = z.array(item, { error: "must be a list" }).max(1000, { error: "must have at most 1000 items" });
  return z.preprocess((value) => (typeof value === "string" ? [value] : value), list);
}

const path = text
  .refine((typed) => typed !== "" && treePath(typed) !== undefined, { error: "must be a relative path without .." })
  .transform((typed) => treePath(typed) || ".");

const requirement = text.refine((typed) => requirementName(typed) !== undefined, {
  error: "must be one package name, with optional extras, versions and a marker, and no URL, path or option",
});

export const limitsSchema = z.strictObject(
  { seconds: wholeNumber(1, 3600).optional(), memory_mb: wholeNumber(64, 65_536).optional() },
  { error: "must hold seconds and memory_mb on indented lines" },
);

export const settingsSchema = z.strictObject(
  {
    title: text
      .transform((title) => title.replace(/\s+/g, " "))
      .refine((title) => /^\P{Cc}{1,200}$/u.test(title), { error: "must be 1 to 200 printable characters" }),
    python: text.regex(/^3\.[1-9]\d?(\.\d{1,2})?$/, { error: "must be a version such as 3.11" }).optional(),
    requirements: listOf(requirement).default([]),
    repo_tests: listOf(path).optional(),
    runs: wholeNumber(2, 20).default(3),
    limits: limitsSchema.default({}),
    exclude: listOf(text.min(1, { error: "must name a test" })).default([]),
    inputs: listOf(path).default([]),
  },
  { error: "must be lines of the form `name: value`" },
);
