import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { JournalEntry } from "../../../verifier-js/journal/entry.js";
import type { Client } from "../../client/index.js";
import { Card, Empty } from "../ui/card.js";
import { Field } from "../ui/field.js";
import { ListTable } from "../ui/list-table.js";
import { Loaded, useLoad } from "../ui/loaded.js";
import { Badge, type Tone } from "../ui/mark.js";
import { Visible } from "../ui/visible.js";
import { moment, number } from "../words/quantities.js";
import type { Audit } from "./audit.js";
import { type EntryFinder, entryFinder, type Filter } from "./find-entries.js";

const KINDS = ["decision", "execution", "security", "policy", "roster", "reads"];
const DECISIONS = new Map<string, Tone>([
  ["allow", "good"],
  ["deny", "bad"],
  ["void", "warn"],
  ["disagree", "bad"],
  ["unsure", "warn"],
]);
const TYPING_MS = 200;

const menu = (values: Iterable<string>): [string, string][] => [
  ["", "Any"],
  ...[...values].map((one): [string, string] => [one, one]),
];

export function Entries({ api, audit }: { api: Client; audit: Audit }): JSX.Element {
  const find = useMemo(() => entryFinder(api, audit), [audit]);
  const [filter, setFilter] = useState<Filter>({ kind: "", decision: "", text: "" });
  const [starts, setStarts] = useState([audit.size]);
  const bind = (name: keyof Filter): { value: string; onChange: (value: string) => void } => ({
    value: filter[name],
    onChange(value) {
      setFilter((last) => ({ ...last, [name]: value }));
      setStarts([audit.size]);
    },
  });
  return (
    <Card title="Entries">
      <div class="columns" role="search">
        <Field label="Job, action, actor or any text" {...bind("text")} />
        <Field label="Kind" options={menu(KINDS)} {...bind("kind")} />
        <Field label="Decision" options={menu(DECISIONS.keys())} {...bind("decision")} />
      </div>
      <Matches key={JSON.stringify([filter, starts])} find={find} filter={filter} starts={starts} go={setStarts} />
    </Card>
  );
}

function Matches({
  find,
  filter,
  starts,
  go,
}: {
  find: EntryFinder;
  filter: Filter;
  starts: number[];
  go: (starts: number[]) => void;
}): JSX.Element {
  const load = useLoad(async (signal) => {
    if (filter.text) await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
    return find(filter, starts.at(-1) ?? 0, signal);
  });
  return (
    <Loaded load={load} what="entries">
      {({ entries, below }) => (
        <>
          {entries.length > 0 ? (
            <EntryTable entries={entries} />
          ) : (
            <Empty title="No entry matches">
              {below > 0 ? `${number(below)} older entries are not searched yet.` : "Try fewer filters."}
            </Empty>
          )}
          <div class="row">
            {starts.length > 1 && (
              <button type="button" onClick={() => go(starts.slice(0, -1))}>
                Newer entries
              </button>
            )}
            {below > 0 && (
              <button type="button" onClick={() => go([...starts, below])}>
                Older entries
              </button>
            )}
          </div>
        </>
      )}
    </Loaded>
  );
}

function EntryTable({ entries }: { entries: readonly JournalEntry[] }): JSX.Element {
  return (
    <ListTable
      label="Entries"
      rows={entries}
      columns={{
        Action: (entry) => (
          <details>
            <summary>
              <Visible text={entry.action_type} />
            </summary>
            <pre>
              <Visible text={JSON.stringify(entry, null, 2)} />
            </pre>
          </details>
        ),
        Decision: ({ decision, decision_reason: reason }) => (
          <>
            <Badge tone={DECISIONS.get(decision) ?? "plain"}>
              <Visible text={decision} />
            </Badge>
            {decision !== "allow" && reason && (
              <div class="muted reason">
                <Visible text={reason} />
              </div>
            )}
          </>
        ),
        Actor: ({ actor_id }) => <Visible text={actor_id} />,
        About: ({ target_resource: target }) => (
          <code>
            <Visible text={target && target.length > 24 ? `${target.slice(0, 22)}…` : (target ?? "–")} />
          </code>
        ),
        Time: ({ timestamp }) => moment(timestamp),
        Entry: ({ index }) => number(index),
      }}
    />
  );
}
