import type { JSX } from "preact";
import { Check, Checks } from "../ui/checks.js";
import { Visible } from "../ui/visible.js";
import { counted, moment, number } from "../words/quantities.js";
import type { Visit } from "./audit-and-remember.js";

const entries = (count: number): string => counted(count, "entry", "entries");

export function AuditChecks({ visit: { head, size, before, kept, development } }: { visit: Visit }): JSX.Element {
  return (
    <Checks>
      {size === 0 ? (
        <Check tone="plain" title="The journal is empty" />
      ) : (
        <Check tone="good" title={`The hash chain is unbroken across ${entries(size)}`} />
      )}
      {head.size === 0 ? (
        <Check tone="warn" title="No signed checkpoint covers it yet" />
      ) : (
        <>
          <Check tone="good" title={`The Merkle root matches the checkpoint of ${entries(head.size)}`}>
            <code>{head.root}</code>
            {size > head.size && <div>No checkpoint covers the newest {entries(size - head.size)} yet.</div>}
          </Check>
          <Check tone={development ? "warn" : "good"} title="The root key vouches for the checkpoint's key">
            <Visible text={head.origin} />
            {development && ". These are development keys, whose root lies unprotected on the host."}
          </Check>
        </>
      )}
      {head.witnesses.length === 0 && (
        <Check tone="warn" title="No witness is listed">
          The operator could show another history to another reader.
        </Check>
      )}
      {head.witnesses.map(({ name, size: cosigned }) => (
        <Check
          tone={cosigned === null ? "warn" : "good"}
          title={
            cosigned === null
              ? "A witness has cosigned no recent checkpoint"
              : `A witness cosigned the first ${entries(cosigned)}`
          }
        >
          <Visible text={name} />
        </Check>
      ))}
      {!kept ? (
        <Check tone="warn" title="This browser allows no storage, so it cannot notice a later change" />
      ) : before && before.size > 0 ? (
        <Check tone="good" title="It extends the history that you saw before">
          The first {number(before.size)} are as they were on {moment(before.at)}.
        </Check>
      ) : (
        <Check tone="info" title="This browser has no earlier checkpoint to compare">
          From now on, it warns you if history changes.
        </Check>
      )}
    </Checks>
  );
}
