import type { z } from "zod";
import { Refusal } from "../verdict/diagnostic.js";

/** A place in a list, as an opaque string. It is not signed: the query that takes it must still check access. */
export function encodeCursor(place: unknown): string {
  return Buffer.from(JSON.stringify(place)).toString("base64url");
}

/** The place that `encodeCursor` was given. Callers can forge one, so `shape` should admit only what the query can take. */
export function decodeCursor<Shape extends z.ZodType>(cursor: string, shape: Shape): z.output<Shape> {
  try {
    return shape.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new Refusal("CURSOR_INVALID", "This list did not give that cursor.", {
      hint: "Pass a page's `next` unchanged, or leave the cursor out to start again.",
      path: "cursor",
    });
  }
}

export interface PageQuery {
  readonly cursor?: string | undefined;
  readonly limit: number;
}

export interface Page<Item> {
  readonly items: Item[];
  readonly next: string | null;
}

/** A page from up to `limit + 1` rows. The extra row shows that there is another page. */
export function toPage<Row, Item>(
  rows: readonly Row[],
  limit: number,
  placeOf: (row: Row) => unknown,
  itemOf: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(itemOf), next: last === undefined ? null : encodeCursor(placeOf(last)) };
}
