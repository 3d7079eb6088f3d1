import type { JSX } from "preact";
import { Card } from "../ui/card.js";
import { Check, Checks } from "../ui/checks.js";

/** Each restates a limit in docs/: bridge.md, contract.md, gate.md, journal.md and security.md. */
const LIMITS = {
  "Weak tests":
    "A verdict is as good as the hidden tests, and screening finds only some of their gaps. A patch sees the arguments of each call, and can special-case them. A PASS does not say that the code is safe to merge: read it.",
  "A dishonest operator":
    "The operator's workers see the hidden tests and report the evidence, and the operator's keys sign it. A receipt shows what was signed, and a replay can contradict it. Neither prevents a lie.",
  "A wrong or dishonest reviewer":
    "The reviewer's decision on a hold is final. The contract sees addresses, not people, so a reviewer or a client could claim a job from a second address.",
  "A silent reviewer": "If nobody decides in time, a disputed PASS or FAIL stands, and an INCONCLUSIVE job unwinds.",
  "A stolen key":
    "Until the settlement key is revoked, a thief can sign false verdicts, and terms with a false reviewer. Money that was already credited stays credited.",
  "A rewritten journal":
    "Whoever holds the journal's key can sign another history. Only a witness, or a checkpoint that you kept, shows that.",
  "A broken sandbox":
    "bubblewrap and ordinary containers share the host's kernel, so a kernel bug can let a patch out. A job can demand a microVM, but only the worker's word shows that it got one.",
  "Bugs in fixbond":
    "Nothing here has been audited, the contract included. So it takes only test tokens, on a local chain or a test network.",
  "False pages":
    "These pages and their root key come from the operator. To depend on it less, get the root by another way, and verify with a saved page or the command.",
};

export function Limits(): JSX.Element {
  return (
    <Card title="What fixbond does not protect against">
      <Checks>
        {Object.entries(LIMITS).map(([title, words]) => (
          <Check tone="warn" title={title}>
            {words}
          </Check>
        ))}
      </Checks>
    </Card>
  );
}
