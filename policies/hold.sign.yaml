# Signing an INCONCLUSIVE settlement, which holds the job. It needs no agreement, and no rule may add a need.
action: hold.sign
class: R4

facts:
  now: time
  jobState: state
  jobDeadline: time
  jobTask: digest
  jobAgent: address
  jobPatch: digest
  receiptId: digest
  receiptJob: digest
  receiptTask: digest
  receiptPatch: digest
  receiptVerdict: verdict
  settlementsSigned: int

rules:
  only_holds: parameters.verdict == "INCONCLUSIVE"
  job_awaits_verdict: jobState == "submitted" && now < jobDeadline
  patch_is_committed: parameters.patch == jobPatch
  payee_is_claiming_agent: parameters.payee == jobAgent
  receipt_is_stored: receiptId == parameters.receipt
  receipt_is_for_job: receiptJob == parameters.job && receiptTask == jobTask
  receipt_is_for_committed_patch: receiptPatch == jobPatch
  verdict_is_the_receipts: parameters.verdict == receiptVerdict
  # Anyone can post a signed settlement, so two that differ would let the poster choose.
  one_settlement: settlementsSigned == 0

examples:
  - name: a hold, in the last second
    context: { actor: fixbond, role: service }
    parameters:
      job: &job "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      patch: &patch "c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3"
      payee: &agent "0x2222222222222222222222222222222222222222"
      verdict: INCONCLUSIVE
      receipt: &receipt "d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4"
    facts:
      now: 1999
      jobState: submitted
      jobDeadline: 2000
      jobTask: &task "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2"
      jobAgent: *agent
      jobPatch: *patch
      receiptId: *receipt
      receiptJob: *job
      receiptTask: *task
      receiptPatch: *patch
      receiptVerdict: INCONCLUSIVE
      settlementsSigned: 0
    expect: allow
  - name: a PASS by this easier way
    parameters: { verdict: PASS }
    facts: { receiptVerdict: PASS }
    expect: deny
    broken: [only_holds]
  - name: a hold on a FAIL receipt
    facts: { receiptVerdict: FAIL }
    expect: deny
    broken: [verdict_is_the_receipts]
  - name: at the deadline
    facts: { now: 2000 }
    expect: deny
    broken: [job_awaits_verdict]
  - name: another payee and patch
    parameters:
      {
        payee: "0x6666666666666666666666666666666666666666",
        patch: &other "f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6",
      }
    expect: deny
    broken: [payee_is_claiming_agent, patch_is_committed]
  - name: a receipt for another job and patch
    facts: { receiptId: *other, receiptJob: *other, receiptPatch: *other }
    expect: deny
    broken: [receipt_is_stored, receipt_is_for_job, receipt_is_for_committed_patch]
  - name: a second settlement
    facts: { settlementsSigned: 1 }
    expect: deny
    broken: [one_settlement]
