import { parse, TomlError } from "smol-toml";
import type { Tree } from "../tree/tree.js";
import { type Ini, parseIni } from "./parse-ini.js";

// These files come from a client or a candidate. One that is missing or broken reads as empty, and never throws.

export function textOf(tree: Tree, path: string): string {
  const entry = tree.get(path);
  return !entry || entry.kind === "link" ? "" : entry.content.toString().replace(/^\ufeff/, "");
}

export function tomlOf(tree: Tree, path: string): unknown {
  try {
    return parse(textOf(tree, path));
  } catch (error) {
    if (error instanceof TomlError) return {};
    throw error;
  }
}

export function iniOf(tree: Tree, path: string): Ini {
  return parseIni(textOf(tree, path));
}

/** The value at a dotted path in parsed TOML. */
export function valueAt(value: unknown, path: string): unknown {
  return path.split(".").reduce((table, key) => new Map(entriesOf(table)).get(key), value);
}

export function stringAt(value: unknown, path: string): string | undefined {
  const found = valueAt(value, path);
  return typeof found === "string" ? found : undefined;
}

export function entriesOf(table: unknown): [string, unknown][] {
  return typeof table === "object" && table !== null && !Array.isArray(table) ? Object.entries(table) : [];
}

/** A list's items, or a single value as a list of one. */
export function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined ? [] : [value];
}

export function stringsOf(value: unknown): string[] {
  return itemsOf(value).filter((item) => typeof item === "string");
}

/** The lines of a multi-line value or a requirements file, without comments and blanks. */
export function linesOf(text: string | undefined): string[] {
  const lines = (text ?? "").split("\n").map((line) => (line.split(/(?:^|\s)#/, 1)[0] ?? "").trim());
  return lines.filter((line) => line !== "");
}
