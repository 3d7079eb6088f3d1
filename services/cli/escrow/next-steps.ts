import type { Outcome } from "../../../verifier-js/format/decision.js";
import type { JobReading } from "../../escrow/escrow.js";
import { loserOf, outcomeOfTimeOut } from "../../escrow/shadow/money.js";

/** A call that a job allows until its deadline. */
export interface Step {
  readonly call: "cancel" | "claim" | "submit" | "postVerdict" | "dispute" | "freeze" | "decide";
  readonly role: "client" | "agent" | "reviewer" | "service";
  /** Null if it is not one address: any agent, or a settlement key. */
  readonly address: string | null;
}

export interface Next {
  readonly steps: readonly Step[];
  /** What `settle` gives from the deadline on, if nothing happens first. Null once the job is settled. */
  readonly timeOut: Outcome | "held" | null;
}

/** Who can do what. */
export function nextSteps(job: JobReading): Next {
  if (job.deadline === null) return { steps: [], timeOut: null };
  const timeOut = job.state === "judged" && job.keyRevoked ? "held" : outcomeOfTimeOut(job, job.keyRevoked);
  return { steps: job.now < job.deadline ? stepsIn(job) : [], timeOut };
}

function stepsIn(job: JobReading): Step[] {
  const freeze: Step = { call: "freeze", role: "service", address: null };
  switch (job.state) {
    case "open": {
      const cancel: Step = { call: "cancel", role: "client", address: job.terms.client };
      return job.keyRevoked ? [cancel] : [{ call: "claim", role: "agent", address: null }, cancel];
    }
    case "claimed":
      return [{ call: "submit", role: "agent", address: job.agent }];
    case "submitted":
      return [{ call: "postVerdict", role: "service", address: null }];
    case "judged":
      return [{ call: "dispute", role: job.verdict === "PASS" ? "client" : "agent", address: loserOf(job) }, freeze];
    case "held": {
      const decide: Step = { call: "decide", role: "reviewer", address: job.terms.reviewer };
      return job.hold === "dispute" ? [decide, freeze] : [decide];
    }
    case "settled":
      return [];
  }
}
