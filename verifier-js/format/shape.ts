import { type ErrorCode, Rejection } from "../rejection.js";

/** One description of a JSON value, which gives its check, its type and its JSON Schema. */
export interface Shape<T> {
  readonly schema: object;
  /** What is wrong with the value at `path`, if anything. */
  readonly fault: (value: unknown, path: string) => string | undefined;
  /** Never set: it only carries the type. */
  readonly type?: T;
}

export type TypeOf<S> = S extends Shape<infer T> ? T : never;

type Members = Readonly<Record<string, Shape<unknown>>>;
type ObjectOf<M extends Members> = { readonly [Name in keyof M]: TypeOf<M[Name]> };

export function requireShape<T>(shape: Shape<T>, value: unknown, code: ErrorCode, what: string): T {
  const fault = shape.fault(value, "$");
  if (fault !== undefined) throw new Rejection(code, `${what} is malformed: ${fault}.`);
  return value as T;
}

export function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function scalar<T>(schema: object, expected: string, test: (value: unknown) => boolean): Shape<T> {
  return { schema, fault: (value, path) => (test(value) ? undefined : `${path} must be ${expected}`) };
}

export function nullable<T>(shape: Shape<T>): Shape<T | null> {
  return {
    schema: { anyOf: [{ type: "null" }, shape.schema] },
    fault: (value, path) => (value === null ? undefined : shape.fault(value, path)),
  };
}

export function array<T>(item: Shape<T>, minItems: number, maxItems: number): Shape<readonly T[]> {
  const size = minItems === maxItems ? `exactly ${minItems}` : `${minItems} to ${maxItems}`;
  return {
    schema: { type: "array", items: item.schema, minItems, maxItems },
    fault(value, path) {
      if (!Array.isArray(value) || value.length < minItems || value.length > maxItems) {
        return `${path} must be a list of ${size}`;
      }
      return value.map((entry, index) => item.fault(entry, `${path}[${index}]`)).find(Boolean);
    },
  };
}

export function single<T>(item: Shape<T>): Shape<readonly [T]> {
  return array(item, 1, 1) as Shape<readonly [T]>;
}

/** For signed objects. Other members are allowed, so that a later version can add some. */
export function openObject<M extends Members, O extends Members = Record<never, never>>(
  members: M,
  optional?: O,
): Shape<ObjectOf<M> & Partial<ObjectOf<NoInfer<O>>>> {
  return object(members, optional ?? {}, true);
}

/** For unsigned objects. Other members are refused, since anyone could add one that misleads a reader. */
export function closedObject<M extends Members, O extends Members = Record<never, never>>(
  members: M,
  optional?: O,
): Shape<ObjectOf<M> & Partial<ObjectOf<O>>> {
  return object(members, optional ?? {}, false);
}

function object<T>(required: Members, optional: Members, open: boolean): Shape<T> {
  const members = Object.entries({ ...required, ...optional });
  const names = members.map(([name]) => name);
  return {
    schema: {
      type: "object",
      properties: Object.fromEntries(members.map(([name, shape]) => [name, shape.schema])),
      required: Object.keys(required),
      additionalProperties: open,
    },
    fault(value, path) {
      if (!isObject(value)) return `${path} must be an object`;
      const missing = Object.keys(required).find((name) => !Object.hasOwn(value, name));
      if (missing !== undefined) return `${path}.${missing} is missing`;
      const extra = open ? undefined : Object.keys(value).find((name) => !names.includes(name));
      if (extra !== undefined) return `${path} has the unknown member ${JSON.stringify(extra.slice(0, 40))}`;
      const present = members.filter(([name]) => Object.hasOwn(value, name));
      return present.map(([name, shape]) => shape.fault(value[name], `${path}.${name}`)).find(Boolean);
    },
  };
}
