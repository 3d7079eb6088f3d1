# Signing a PASS or FAIL settlement. This is the gate's last veto: the contract does the rest by itself.
action: settlement.sign
class: R5

facts:
  now: time
  jobState: state
  jobDeadline: time
  jobTask: digest
  jobAgent: address
  jobPatch: digest
  jobIsolation: isolation
  receiptId: digest
  receiptJob: digest
  receiptTask: digest
  receiptPatch: digest
  receiptVerdict: verdict
  receiptSandbox: isolation
  receiptRuns: int
  secondCheck: opinion
  secondVerdict: verdict
  taskScreening: screening
  taskBeliefs: tag
  settlementsSigned: int

rules:
  pass_or_fail: parameters.verdict in ["PASS", "FAIL"]
  task_is_admitted: taskScreening in ["proven", "unproven"]
  pass_needs_proven_task: parameters.verdict != "PASS" || taskScreening == "proven"
  second_check_agrees: secondCheck == "agree" && secondVerdict == receiptVerdict
  # Only the FAIL for a patch that never came rests on no test and no sandbox.
  verdict_rests_on_facts: (receiptVerdict == "FAIL" && receiptRuns == 0) || taskBeliefs == "fact"
  sandbox_meets_terms: >-
    (receiptVerdict == "FAIL" && receiptRuns == 0) ||
    receiptSandbox == jobIsolation || receiptSandbox == "microvm" ||
    (receiptSandbox == "container" && jobIsolation == "bubblewrap")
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
  - name: a PASS, in the last second
    context: { actor: fixbond, role: service }
    parameters:
      job: &job "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      patch: &patch "c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3"
      payee: &agent "0x2222222222222222222222222222222222222222"
      verdict: PASS
      receipt: &receipt "d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4"
    facts:
      now: 1999
      jobState: submitted
      jobDeadline: 2000
      jobTask: &task "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2"
      jobAgent: *agent
      jobPatch: *patch
      jobIsolation: container
      receiptId: *receipt
      receiptJob: *job
      receiptTask: *task
      receiptPatch: *patch
      receiptVerdict: PASS
      receiptSandbox: microvm
      receiptRuns: 3
      secondCheck: agree
      secondVerdict: PASS
      taskScreening: proven
      taskBeliefs: fact
      settlementsSigned: 0
    expect: allow
  - name: a PASS on tests that nobody has measured
    facts: { taskBeliefs: hypothesis }
    expect: deny
    broken: [verdict_rests_on_facts]
  - name: a PASS on an unproven task
    facts: { taskScreening: unproven }
    expect: deny
    broken: [pass_needs_proven_task]
  - name: a FAIL on an unproven task
    parameters: { verdict: FAIL }
    facts: { receiptVerdict: FAIL, secondVerdict: FAIL, taskScreening: unproven }
    expect: allow
  - name: a FAIL on a task that screening refused
    parameters: { verdict: FAIL }
    facts: { receiptVerdict: FAIL, secondVerdict: FAIL, taskScreening: base_unstable }
    expect: deny
    broken: [task_is_admitted]
  - name: a PASS on a FAIL receipt
    facts: { receiptVerdict: FAIL, secondVerdict: FAIL }
    expect: deny
    broken: [verdict_is_the_receipts]
  - name: a second check that is unsure
    facts: { secondCheck: unsure }
    expect: deny
    broken: [second_check_agrees]
  - name: a second check that derived another verdict
    facts: { secondVerdict: FAIL }
    expect: deny
    broken: [second_check_agrees]
  - name: a PASS from a weaker sandbox than the terms demand
    facts: { receiptSandbox: bubblewrap }
    expect: deny
    broken: [sandbox_meets_terms]
  - name: a FAIL for which nothing ran
    parameters: { verdict: FAIL }
    facts: { receiptVerdict: FAIL, secondVerdict: FAIL, receiptSandbox: bubblewrap, receiptRuns: 0 }
    expect: allow
  - name: a hold
    parameters: { verdict: INCONCLUSIVE }
    facts: { receiptVerdict: INCONCLUSIVE, secondVerdict: INCONCLUSIVE }
    expect: deny
    broken: [pass_or_fail]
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
  - name: a missing fact
    facts: { secondCheck: null }
    expect: deny
    code: FACTS_INVALID
