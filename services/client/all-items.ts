export interface Page<Item> {
  readonly items: readonly Item[];
  readonly next: string | null;
}

/** Yields the items of every page: `allItems(client.listJobs, { mine: "true" })`. A page is fetched only when needed. */
export async function* allItems<Query extends { cursor?: string | undefined } | undefined, Item>(
  list: (query: Query) => Promise<Page<Item>>,
  query: NoInfer<NonNullable<Query>>,
): AsyncGenerator<Item, void> {
  for (let cursor = query.cursor; ;) {
    const { items, next } = await list({ ...query, cursor });
    yield* items;
    if (next === null) return;
    cursor = next;
  }
}
