import type { Random } from "./random.js";

type Container = Record<string, unknown>;

const nested = (depth: number): unknown => (depth === 0 ? 0 : [nested(depth - 1)]);
const NAMES = ["extra", "", "__proto__", "constructor", "toJSON", "10", "9", "～", "😀", "journal", "settlement"];
const VALUES: unknown[] = [
  ...[null, true, false, 0, 1, -1, 0.5, 2 ** 53 - 1, 2 ** 53, -(2 ** 53), 1e21, {}, [], [{}], [null], { length: 1 }],
  ...["", "0", "\0\x1f\x7f\u2028", "a".repeat(64), "constructor", "toString"],
  ...[200, 201].flatMap((length) => ["x".repeat(length), "😀".repeat(length), "\n".repeat(length)]),
  ...[50, 51].map((length) => Array<string>(length).fill("x")),
  ...[28, 29, 30, 31, 32].map(nested),
];
const TIMES = [
  ...["2024-02-29", "2025-02-29", "2100-02-29", "2400-02-29", "2025-04-31", "2025-13-01", "2025-00-10", "2025-01-00"],
  ...["1999-12-31", "2000-01-01", "9999-12-31", "２025-01-01"],
].flatMap((day) => ["T00:00:00Z", "T23:59:59Z", "T24:00:00Z", "T23:59:60Z", "T12:00:00.0Z"].map((time) => day + time));

function places(value: unknown): [Container, string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, member]) => [[value as Container, name], ...places(member)]);
}

/** A value that is nearly right, which is where two readings of a rule would part. */
function near(value: unknown, random: Random): unknown {
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") return random.pick([value + 1, value - 1, 0, String(value), value !== 0]);
  if (Array.isArray(value)) return random.pick([[...value, ...structuredClone(value)], value.slice(1), { ...value }]);
  if (typeof value !== "string") return random.pick([{}, [value], "b".repeat(64)]);
  if (/^\d{4}-.*Z$/.test(value) && !random.oneIn(4)) return random.pick(TIMES);
  const [upper, lower] = [value.toUpperCase(), value.toLowerCase()];
  return random.pick([`${value}\n`, ` ${value}`, `${value}0`, value.slice(1), upper, lower, [value]]);
}

/** A copy of a JSON value with one member changed, added or removed, at any depth. */
export function mutateValue(original: unknown, random: Random): unknown {
  const top = { value: JSON.parse(JSON.stringify(original)) as unknown };
  const [parent, name] = random.pick(places(top));
  // Plain assignment to __proto__ would add no member.
  const set = (member: string, value: unknown) =>
    Object.defineProperty(parent, member, { value, enumerable: true, configurable: true, writable: true });
  random.pick([
    () => set(name, near(parent[name], random)),
    () => set(name, near(parent[name], random)),
    () => set(name, random.pick(VALUES)),
    () => set(Array.isArray(parent) ? String(parent.length) : random.pick(NAMES), random.pick(VALUES)),
    () => (Array.isArray(parent) ? parent.splice(Number(name), 1) : Reflect.deleteProperty(parent, name)),
  ])();
  return top.value ?? null;
}
