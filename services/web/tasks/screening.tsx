import type { JSX } from "preact";
import type { TaskView } from "../../client/index.js";
import { Card, Facts } from "../ui/card.js";
import { Hex } from "../ui/copy.js";
import { Inline } from "../ui/inline.js";
import { Waiting } from "../ui/loaded.js";
import { Notice } from "../ui/notice.js";
import { TestName } from "../ui/test-name.js";
import { Visible } from "../ui/visible.js";
import { number } from "../words/quantities.js";
import { TEST_SETS } from "../words/verdicts.js";
import { Survivors } from "./survivors.js";

const TONES = { error: "bad", warning: "warn", note: "info" } as const;

export function Screening({ task: { state, screening, proven, digest } }: { task: TaskView }): JSX.Element {
  return (
    <Card title="Screening">
      {state === "screening" && <Waiting>The tests are being run, to see whether they are fit to judge with…</Waiting>}
      {state === "erased" && <p class="muted">This task's code and tests have been erased.</p>}
      {state === "not_admitted" && (
        <p>This task cannot judge a patch. Mend what is listed here, and upload it again.</p>
      )}
      {state === "admitted" && proven && (
        <Notice tone="good" title="The hidden tests catch the bug, and pass on the reference fix." />
      )}
      {screening?.diagnostics.map((diagnostic) => (
        <Finding {...diagnostic} />
      ))}
      {screening && state === "admitted" && (
        <>
          <Survivors survivors={screening.survivors ?? []} />
          {TEST_SETS.map(
            ([set, name]) =>
              screening.tests[set].length > 0 && (
                <details open={set === "hidden"}>
                  <summary>
                    {name} ({number(screening.tests[set].length)})
                  </summary>
                  <ul>
                    {screening.tests[set].map((test) => (
                      <li>
                        <TestName id={test} />
                      </li>
                    ))}
                  </ul>
                </details>
              ),
          )}
          <Facts
            of={{
              "A patch gets": `${screening.runs} runs, each within ${number(screening.limits.seconds)} s and ${number(screening.limits.memoryMb)} MB`,
              "Wrong fixes caught": screening.strength && `${screening.strength.caught} of ${screening.strength.tried}`,
              Digest: digest && <Hex value={digest} what="the task's digest" />,
            }}
          />
        </>
      )}
    </Card>
  );
}

function Finding({
  severity,
  code,
  message,
  hint,
  path,
}: NonNullable<TaskView["screening"]>["diagnostics"][number]): JSX.Element {
  const [title = "", ...details] = message.split("\n");
  return (
    <Notice tone={TONES[severity]} title={title}>
      {[details.join("\n").trim(), hint].map(
        (text) =>
          text && (
            <p class="lines">
              <Inline text={text} />
            </p>
          ),
      )}
      <code class="muted">
        {code}
        {path && <Visible text={` ${path}`} />}
      </code>
    </Notice>
  );
}
