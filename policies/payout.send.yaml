# Settling a judged job once its dispute window has closed.
action: payout.send
class: R5

facts:
  now: time
  jobState: state
  jobDeadline: time
  jobClient: address
  jobAgent: address
  jobBounty: money
  jobVerdict: verdict
  jobReceipt: digest
  jobKeyRevoked: bool
  signedReceipt: digest
  signedVerdict: verdict
  payoutsSent: int

rules:
  window_has_closed: now >= jobDeadline
  judged_and_not_held: jobState == "judged"
  # A posted verdict that the gate never signed means that the key was stolen.
  verdict_is_ours: jobReceipt == signedReceipt && jobVerdict == signedVerdict
  key_is_trusted: jobKeyRevoked == false
  outcome_follows_verdict: >-
    parameters.outcome == (jobVerdict == "PASS" ? "pay" : "refund")
  recipient_is_winner: >-
    parameters.recipient == (jobVerdict == "PASS" ? jobAgent : jobClient)
  amount_is_bounty: parameters.amount == jobBounty
  one_payout: payoutsSent == 0

examples:
  - name: a PASS, as the window closes
    context: { actor: fixbond, role: service }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      outcome: pay
      recipient: &agent "0x2222222222222222222222222222222222222222"
      amount: "100000000000000000000"
    facts:
      now: 2000
      jobState: judged
      jobDeadline: 2000
      jobClient: &client "0x1111111111111111111111111111111111111111"
      jobAgent: *agent
      jobBounty: "100000000000000000000"
      jobVerdict: PASS
      jobReceipt: &receipt "d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4"
      jobKeyRevoked: false
      signedReceipt: *receipt
      signedVerdict: PASS
      payoutsSent: 0
    expect: allow
  - name: a second earlier
    facts: { now: 1999 }
    expect: deny
    broken: [window_has_closed]
  - name: a held job
    facts: { jobState: held }
    expect: deny
    broken: [judged_and_not_held]
  - name: a FAIL refunds the client
    parameters: { outcome: refund, recipient: *client }
    facts: { jobVerdict: FAIL, signedVerdict: FAIL }
    expect: allow
  - name: a FAIL does not pay the agent
    facts: { jobVerdict: FAIL, signedVerdict: FAIL }
    expect: deny
    broken: [outcome_follows_verdict, recipient_is_winner]
  - name: one unit more than the bounty
    parameters: { amount: "100000000000000000001" }
    expect: deny
    broken: [amount_is_bounty]
  - name: a verdict that the gate did not sign
    facts: { signedVerdict: FAIL }
    expect: deny
    broken: [verdict_is_ours]
  - name: a revoked key
    facts: { jobKeyRevoked: true }
    expect: deny
    broken: [key_is_trusted]
  - name: a second payout
    facts: { payoutsSent: 1 }
    expect: deny
    broken: [one_payout]
  - name: a judged job with no verdict
    facts: { jobVerdict: NONE }
    expect: deny
    code: FACTS_INCONSISTENT
