import type { JSX } from "preact";
import type { Rejected, VerificationResult, Verified } from "../../../verifier-js/index.js";
import { ErrataList } from "../errata/errata-list.js";
import { Card } from "../ui/card.js";
import { Checks } from "../ui/checks.js";
import { Failure, Notice } from "../ui/notice.js";
import { number } from "../words/quantities.js";
import { countWords, reasonWords } from "../words/verdicts.js";
import { ReceiptChecks, ServiceChecks } from "./receipt-checks.js";
import { ReceiptFacts } from "./receipt-facts.js";

export function Result({ result }: { result: VerificationResult }): JSX.Element {
  return result.valid ? <Authentic receipt={result} /> : <NotVerified rejection={result} />;
}

function NotVerified({ rejection }: { rejection: Rejected }): JSX.Element {
  return <Failure error={{ ...rejection, message: `Not verified. ${rejection.message}` }} />;
}

function Authentic({ receipt }: { receipt: Verified }): JSX.Element {
  const { verdict, reason, development, service, statement } = receipt;
  return (
    <>
      <Notice tone={verdict === "PASS" ? "good" : "warn"} title={`Authentic. The verdict is ${verdict}.`}>
        <p>
          {reasonWords(reason)} {countWords(statement.predicate.counts)}
        </p>
      </Notice>
      {development && (
        <Notice tone="warn" title="Signed with development keys">
          <p>Their root lies unprotected on the host that signed. Do not pay on this receipt.</p>
        </Notice>
      )}
      <Errata receipt={receipt} />
      <Card title="Checks">
        <Checks>
          <ReceiptChecks receipt={receipt} />
          <ServiceChecks service={service} />
        </Checks>
      </Card>
      <ReceiptFacts receipt={receipt} />
    </>
  );
}

function Errata({ receipt: { errata, errataChecked = 0 } }: { receipt: Verified }): JSX.Element | null {
  if (!errata) return null;
  return (
    <Card title="Errata">
      <p>
        <strong>{errata.length === 0 ? "None" : number(errata.length)} about this receipt or its task</strong>, of{" "}
        {number(errataChecked)} authentic in the file. A file cannot show that none was left out.
      </p>
      <ErrataList errata={errata} />
    </Card>
  );
}
