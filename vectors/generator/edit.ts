/** A copy of a JSON value with the member at each dotted path replaced, or removed where the new value is undefined. */
export function edit<T>(original: T, changes: Readonly<Record<string, unknown>>): T {
  const copy = structuredClone(original);
  for (const [path, value] of Object.entries(changes)) {
    const names = path.split(".");
    const last = names.pop() as string;
    const parent = names.reduce((node, name) => node[name] as typeof node, copy as Record<string, unknown>);
    if (value === undefined) Reflect.deleteProperty(parent, last);
    else parent[last] = value;
  }
  return copy;
}

/** The dotted path and value of every member that holds no others. */
export function leaves(value: unknown, path: readonly string[] = []): [string, unknown][] {
  const children = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (children.length === 0) return [[path.join("."), value]];
  return children.flatMap(([name, child]) => leaves(child, [...path, name]));
}

/** A different value of the same type. */
export function altered(value: unknown): unknown {
  if (typeof value === "number") return value + 1;
  if (typeof value === "boolean") return !value;
  if (typeof value === "string") return `${value.slice(0, -1)}${value.endsWith("0") ? "1" : "0"}`;
  return Array.isArray(value) ? ["x"] : {};
}
