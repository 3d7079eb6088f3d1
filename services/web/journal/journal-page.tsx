import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Client } from "../../client/index.js";
import { Heading } from "../frame/heading.js";
import { saveFile } from "../frame/save-file.js";
import { RootCard } from "../root/root-card.js";
import { useRoot } from "../root/use-root.js";
import { Card } from "../ui/card.js";
import { useLoad } from "../ui/loaded.js";
import { Failure, Notice } from "../ui/notice.js";
import { moment, number } from "../words/quantities.js";
import { auditAndRemember } from "./audit-and-remember.js";
import { AuditChecks } from "./audit-checks.js";
import { Entries } from "./entries.js";
import { type Alarm, forget, recallAlarm, recallCheckpoint } from "./memory.js";

export function JournalPage({ api }: { api: Client }): JSX.Element {
  const root = useRoot();
  const [round, setRound] = useState(0);
  const card = <RootCard root={root} />;
  return (
    <>
      <Heading title="Journal">
        The service records each decision here before it takes effect. Your browser checks the whole record for itself.
      </Heading>
      {root.key ? (
        <Audited
          key={`${root.key} ${round}`}
          api={api}
          root={root.key}
          beside={card}
          again={() => setRound(round + 1)}
        />
      ) : (
        <div class="narrow">{card}</div>
      )}
    </>
  );
}

function Audited({
  api,
  root,
  beside,
  again,
}: {
  api: Client;
  root: string;
  beside: JSX.Element;
  again: () => void;
}): JSX.Element {
  const [[done, total], setProgress] = useState([0, 0]);
  const { value, error } = useLoad((signal) =>
    auditAndRemember(api, { root, signal, onProgress: (...counts) => setProgress(counts) }),
  );
  const alarm = recallAlarm();
  return (
    <>
      {alarm && <Warning alarm={alarm} again={again} />}
      <div class="split">
        <Card
          title="Audit"
          beside={
            value && (
              <button type="button" class="quiet" onClick={again}>
                Check again
              </button>
            )
          }
        >
          {error !== undefined ? (
            <Failure error={error} retry={again} />
          ) : value ? (
            <AuditChecks visit={value} />
          ) : (
            <label class="stack tight">
              {total > 0
                ? `Recomputing the hashes: ${number(done)} of ${number(total)} entries…`
                : "Loading the journal…"}
              {total > 0 ? <progress max={total} value={done} /> : <progress />}
            </label>
          )}
        </Card>
        {beside}
      </div>
      {value && <Entries api={api} audit={value} />}
    </>
  );
}

function Warning({ alarm, again }: { alarm: Alarm; again: () => void }): JSX.Element {
  const save = (): void =>
    saveFile("fixbond-journal-evidence.json", JSON.stringify({ alarm, remembered: recallCheckpoint() }, null, 2));
  const dismiss = (): void => {
    if (!confirm("Forget the warning and the checkpoint? This browser will then accept the journal's present history."))
      return;
    forget();
    again();
  };
  return (
    <Notice tone="bad" title="This journal's history has changed">
      <p>
        On {moment(alarm.at)} this browser found: {alarm.message} The warning stays, even if the journal is put back.
      </p>
      <div class="row">
        <button type="button" onClick={save}>
          Save the evidence
        </button>
        <button type="button" onClick={dismiss}>
          Forget it and start again
        </button>
      </div>
    </Notice>
  );
}
