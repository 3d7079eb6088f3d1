import type { ComponentChildren, JSX } from "preact";
import type { Erratum, VerifiedErratum } from "../../../verifier-js/index.js";
import { Facts } from "../ui/card.js";
import { Hex } from "../ui/copy.js";
import { Badge } from "../ui/mark.js";
import { Visible } from "../ui/visible.js";
import { moment } from "../words/quantities.js";

const SOURCES = new Map([
  ["challenge", "Found by the challenge pass"],
  ["reviewer", "Found by a reviewer"],
  ["operator", "Stated by the operator"],
]);

interface Props {
  readonly errata: readonly VerifiedErratum[];
  /** What else to say of each, by label. */
  readonly more?: (erratum: Erratum) => Readonly<Record<string, ComponentChildren>>;
}

export function ErrataList({ errata, more }: Props): JSX.Element {
  return (
    <>
      {errata.map(({ id, erratum }) => (
        <article key={id} class="erratum stack tight">
          <div class="row apart">
            <div class="row">
              <h3>{SOURCES.get(erratum.source) ?? erratum.source}</h3>
              <Badge tone="warn">{erratum.reason}</Badge>
            </div>
            <time class="muted small" dateTime={erratum.issuedAt}>
              {moment(erratum.issuedAt)}
            </time>
          </div>
          <Facts
            of={{
              "What happened": <Visible text={erratum.happened} prose />,
              Why: <Visible text={erratum.why} prose />,
              "What changed": <Visible text={erratum.changed} prose />,
              ...more?.(erratum),
              ...(erratum.receipt === null
                ? { "Whole task": <Hex value={erratum.task} what="the task's digest" /> }
                : { Receipt: <Hex value={erratum.receipt} what="the receipt's id" /> }),
            }}
          />
        </article>
      ))}
    </>
  );
}
