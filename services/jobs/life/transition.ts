import type { Change } from "../../escrow/events.js";
import type { Finding, Life } from "./life.js";

type OnLedger<Type> = Extract<Change, { type: Type }>;

/** The ledger's events, and the service's own: terms lapse, and a submission passes through its stages. */
export type Happening =
  | OnLedger<"funded" | "claimed" | "submitted" | "held" | "decided" | "settled" | "keyRevoked">
  | (OnLedger<"judged"> & { readonly finding: Finding | null })
  | { readonly type: "lapsed" | "queued" | "running" | "signing" };

/** The job after the event. Undefined if it does not apply: a life never goes back, so a repeat changes nothing. */
export function transition(life: Life, event: Happening): Life | undefined {
  const { state, stage } = life;
  const when = (applies: boolean, change: Partial<Life>): Life | undefined =>
    applies ? { ...life, ...change } : undefined;

  switch (event.type) {
    case "lapsed":
      return when(state === "unfunded", { state: "lapsed", deadline: null });
    case "funded":
      // Lapsing is only the service's conclusion, so the ledger overrules it.
      return when(state === "unfunded" || state === "lapsed", {
        state: "open",
        deadline: event.deadline,
        key: event.key,
      });
    case "claimed":
      return when(state === "open", { state: "claimed", deadline: event.deadline, agent: event.agent });
    case "submitted": {
      const { deadline, patch } = event;
      return when(state === "claimed", { state: "submitted", stage: "awaiting_patch", deadline, patch });
    }
    case "queued":
      return when(stage === "awaiting_patch", { stage: "queued" });
    case "running":
      return when(stage === "queued", { stage: "running" });
    case "signing":
      return when(stage === "queued" || stage === "running", { stage: "signing" });
    case "judged": {
      const { deadline, verdict, receipt, finding } = event;
      return when(state === "submitted", { state: "judged", stage: null, deadline, verdict, receipt, finding });
    }
    case "held": {
      const { deadline, hold } = event;
      const frozenInDispute = state === "held" && life.hold === "dispute" && hold === "freeze";
      const disputed = life.disputed || hold === "dispute";
      return when(state === "judged" || frozenInDispute, { state: "held", deadline, hold, disputed });
    }
    case "decided":
      return when(state === "held" && life.decision === null, { decision: event.reason });
    case "settled":
      return when(life.key !== null && state !== "settled", {
        state: "settled",
        stage: null,
        deadline: null,
        outcome: event.outcome,
      });
    case "keyRevoked":
      return when(life.key === event.key && !life.keyRevoked, { keyRevoked: true });
  }
}
