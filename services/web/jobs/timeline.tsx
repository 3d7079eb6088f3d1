import type { JSX } from "preact";
import type { JobEvent, JobState, JobView } from "../../client/index.js";
import { moment } from "../words/quantities.js";
import { VERDICT_TONES } from "../words/verdicts.js";

const HAPPENED: Record<JobEvent["type"], string> = {
  created: "Terms signed",
  lapsed: "Lapsed without funding",
  funded: "Funded",
  claimed: "Claimed by an agent",
  submitted: "Patch submitted",
  queued: "Queued for a worker",
  running: "Tests started",
  signing: "Tests finished",
  judged: "Verdict",
  held: "Held for the reviewer",
  decided: "The reviewer decided",
  settled: "Settled",
};

const USUAL_STEPS = ["Funding", "An agent's claim", "The patch", "The verdict", "Settlement"];
const AHEAD: Record<JobState, readonly string[]> = {
  unfunded: USUAL_STEPS,
  open: USUAL_STEPS.slice(1),
  claimed: USUAL_STEPS.slice(2),
  submitted: USUAL_STEPS.slice(3),
  judged: USUAL_STEPS.slice(4),
  held: ["The reviewer's decision", "Settlement"],
  settled: [],
  lapsed: [],
};

export function Timeline({ job, events }: { job: JobView; events: readonly JobEvent[] }): JSX.Element {
  return (
    <ol class="timeline">
      {events.map(({ id, type, at, verdict, outcome }) => {
        const detail = type === "judged" ? verdict : outcome;
        const tone = type === "held" ? "warn" : type === "judged" && verdict ? VERDICT_TONES[verdict] : "info";
        return (
          <li key={id} class={tone}>
            <strong>
              {HAPPENED[type]}
              {detail && `: ${detail}`}
            </strong>
            <div class="muted small">
              <time dateTime={at}>{moment(at)}</time>
            </div>
          </li>
        );
      })}
      {AHEAD[job.state].map((step) => (
        <li key={step} class="plain ahead">
          <span class="unseen">Still to come: </span>
          {step}
        </li>
      ))}
    </ol>
  );
}
