import type { JSX } from "preact";
import type { JobView } from "../../client/index.js";
import { pathTo } from "../frame/paths.js";
import { saveFile } from "../frame/save-file.js";
import { useSession } from "../session/session.js";
import { Action } from "../ui/action.js";
import { Card } from "../ui/card.js";
import { Badge } from "../ui/mark.js";
import { Visible } from "../ui/visible.js";
import { countWords, reasonWords, VERDICT_TONES } from "../words/verdicts.js";

export function VerdictCard({ job }: { job: JobView }): JSX.Element | null {
  const { api, account } = useSession();
  const { id, verdict, reason, counts, decision } = job;
  if (!verdict) return null;
  const name = id.slice(0, 12);
  const hasFix = account?.address === job.terms.client && (verdict === "PASS" || job.outcome === "pay");
  return (
    <Card title="Verdict" beside={<Badge tone={VERDICT_TONES[verdict]}>{verdict}</Badge>}>
      <p>
        {reason && reasonWords(reason)} {counts && countWords(counts)}
      </p>
      {decision && (
        <>
          <h3>The reviewer decided to {decision.outcome}</h3>
          <blockquote class="lines">
            <Visible text={decision.reasonText} prose />
          </blockquote>
        </>
      )}
      <div class="row">
        {hasFix && (
          <Action
            primary
            label="Download the fix"
            run={async () => saveFile(`fix-${name}.patch`, await api.downloadFix({ job: id }))}
          />
        )}
        <Action
          label="Download the receipt"
          run={async () => saveFile(`receipt-${name}.json`, await api.getReceipt({ job: id }))}
        />
        <a href={pathTo("verify")}>Verify a receipt</a>
      </div>
    </Card>
  );
}
