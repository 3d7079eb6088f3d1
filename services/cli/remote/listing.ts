import { allItems, type Page } from "../../client/index.js";
import type { Report } from "../escrow/report.js";
import { table } from "./words/table.js";

export interface ListOptions {
  readonly limit: number;
}

export interface Layout<Item> {
  /** Each column's heading and value. Users' own text goes last. */
  readonly columns: Readonly<Record<string, (item: Item) => string | number | null>>;
  readonly empty: string;
  readonly next?: string;
}

export async function listing<Item>(
  list: (page: { cursor?: string | undefined; limit: number }) => Promise<Page<Item>>,
  { limit }: ListOptions,
  { columns, empty, next }: Layout<Item>,
): Promise<Report> {
  const found: Item[] = [];
  for await (const item of allItems(list, { limit: Math.min(limit + 1, 100) })) if (found.push(item) > limit) break;
  const [items, more] = [found.slice(0, limit), found.length > limit];
  const cells = items.map((item) => Object.values(columns).map((value) => String(value(item) ?? "-")));
  const notes = [...(more ? ["There are more: raise --limit."] : []), ...(next ? [`Next: ${next}`] : [])];
  return {
    lines: items.length === 0 ? [empty] : [...table([Object.keys(columns), ...cells]), ...notes],
    json: { items, more },
  };
}
