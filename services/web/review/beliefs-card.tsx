import type { JSX } from "preact";
import type { BeliefView } from "../../client/index.js";
import { claimWords, findingWords } from "../../wire/belief-words.js";
import { Card } from "../ui/card.js";
import { ListTable } from "../ui/list-table.js";
import { Badge } from "../ui/mark.js";
import { Notice } from "../ui/notice.js";
import { TestName } from "../ui/test-name.js";
import { moment } from "../words/quantities.js";

const TONES = { fact: "good", hypothesis: "warn", noise: "bad" } as const;
const MOST_REFUTED = 5;

/** Why a challenge froze the job, or had its verdict held. */
export function Refuted({ beliefs }: { beliefs: readonly BeliefView[] }): JSX.Element {
  const refuted = beliefs.filter(({ tag }) => tag === "noise").slice(0, MOST_REFUTED);
  return (
    <>
      {refuted.map((belief) => (
        <Notice tone="warn" title={`The challenge pass refuted a belief: ${claimWords(belief)}.`}>
          {belief.test && <TestName id={belief.test} />}
          <p>{findingWords(belief)}</p>
        </Notice>
      ))}
    </>
  );
}

export function BeliefsCard({ beliefs }: { beliefs: readonly BeliefView[] }): JSX.Element {
  return (
    <Card title="What the job rests on">
      <details class="small">
        <summary>Each belief, least confident first</summary>
        <ListTable
          label="Beliefs"
          rows={beliefs}
          columns={{
            Belief: (belief) => (
              <>
                {claimWords(belief)} {belief.test && <TestName id={belief.test} />}
                <div class="muted">{findingWords(belief)}</div>
              </>
            ),
            Tag: ({ tag }) => <Badge tone={TONES[tag]}>{tag}</Badge>,
            Confidence: ({ confidence }) => confidence.toFixed(2),
            Source: ({ source, date }) => `${source}, ${moment(date)}`,
          }}
        />
      </details>
    </Card>
  );
}
