import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Page } from "../../client/index.js";
import { Loaded, useLoad } from "../ui/loaded.js";

interface Props<Item> {
  readonly what: string;
  readonly read: (query: { cursor: string | undefined; signal: AbortSignal }) => Promise<Page<Item>>;
  readonly empty: ComponentChildren;
  readonly children: (items: readonly Item[]) => ComponentChildren;
}

/** One page of a list at a time, kept fresh. */
export function Paged<Item>(props: Props<Item>): JSX.Element {
  const [cursors, setCursors] = useState<readonly string[]>([]);
  return <OnePage key={cursors.length} {...props} cursors={cursors} go={setCursors} />;
}

function OnePage<Item>({
  what,
  read,
  empty,
  children,
  cursors,
  go,
}: Props<Item> & { cursors: readonly string[]; go: (cursors: readonly string[]) => void }): JSX.Element {
  const load = useLoad(
    (signal) => read({ cursor: cursors.at(-1), signal }),
    () => 15_000,
  );
  return (
    <Loaded load={load} what={what}>
      {({ items, next }) => (
        <>
          {items.length > 0 ? children(items) : empty}
          {(cursors.length > 0 || next !== null) && (
            <div class="row">
              {cursors.length > 0 && (
                <button type="button" onClick={() => go(cursors.slice(0, -1))}>
                  Previous page
                </button>
              )}
              {next !== null && (
                <button type="button" onClick={() => go([...cursors, next])}>
                  Next page
                </button>
              )}
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
