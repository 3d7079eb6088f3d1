import { itemsOf, stringAt, stringsOf, valueAt } from "../project-files.js";

/** A Poetry constraint, such as `^1.2` or `~1.2`, as PEP 440 specifiers. Alternatives have no such form. */
export function poetryVersions(constraint: string): string {
  if (constraint.includes("|")) return "";
  const clauses = [...constraint.matchAll(/(\^|~=?|[<>=!]=?)? *(\d[\w.*+!-]*)/g)];
  return clauses
    .map(([, operator = "=", version = ""]) => {
      if (operator !== "^" && operator !== "~") return `${operator === "=" ? "==" : operator}${version}`;
      const parts = version.split(".").map((part) => parseInt(part) || 0);
      const firstNonZero = parts.findIndex((part) => part > 0);
      const held = Math.min(operator === "~" ? 1 : firstNonZero === -1 ? Infinity : firstNonZero, parts.length - 1);
      return `>=${version},<${[...parts.slice(0, held), (parts[held] ?? 0) + 1].join(".")}`;
    })
    .join(",");
}

/** One entry of a Poetry table of dependencies, as a PEP 508 requirement. */
export function poetryRequirement(name: string, value: unknown): string {
  if (itemsOf(value).length > 1) return name;
  const source = ["git", "path", "url"].map((key) => stringAt(value, key)).find(Boolean);
  if (source) return `${name} @ ${source}`;
  const extras = stringsOf(valueAt(value, "extras"));
  const versions = poetryVersions(typeof value === "string" ? value : (stringAt(value, "version") ?? ""));
  const markers = stringAt(value, "markers");
  return `${name}${extras.length > 0 ? `[${extras.join(",")}]` : ""}${versions}${markers ? `; ${markers}` : ""}`;
}
