# Signing a receipt with the service key.
action: receipt.sign
class: R3

facts:
  now: time
  jobState: state
  jobTask: digest
  jobPatch: digest
  jobIsolation: isolation
  taskScreening: screening
  taskBeliefs: tag
  policyInForce: digest
  receiptsIssued: int
  receiptId: digest
  receiptJob: digest
  receiptTask: digest
  receiptPatch: digest
  receiptVerdict: verdict
  receiptPolicy: digest
  receiptReason: reason
  receiptRuns: int
  receiptSandbox: isolation
  receiptApproved: bool
  taskApproved: bool
  hiddenTotal: int
  hiddenPassed: int
  regressionTotal: int
  regressionPassed: int
  jobSubmittedAt: time
  gracePeriod: int
  committedUploads: int
  secondCheck: opinion
  secondVerdict: verdict

rules:
  job_is_submitted: jobState == "submitted"
  one_receipt: receiptsIssued == 0
  receipt_is_stored: receiptId == parameters.receipt
  receipt_is_for_job: receiptJob == parameters.job && receiptTask == jobTask
  receipt_is_for_committed_patch: receiptPatch == jobPatch
  receipt_names_policy: receiptPolicy == policyInForce
  approval_was_given: taskApproved || !receiptApproved
  # An INCONCLUSIVE receipt only leads to a hold, so the rest never stand in its way.
  second_check_agrees: >-
    receiptVerdict == "INCONCLUSIVE" || (secondCheck == "agree" && secondVerdict == receiptVerdict)
  task_is_admitted: receiptVerdict == "INCONCLUSIVE" || taskScreening in ["proven", "unproven"]
  verdict_rests_on_facts: >-
    receiptVerdict == "INCONCLUSIVE" || (receiptVerdict == "FAIL" && receiptRuns == 0) || taskBeliefs == "fact"
  sandbox_meets_terms: >-
    receiptVerdict == "INCONCLUSIVE" || (receiptVerdict == "FAIL" && receiptRuns == 0) ||
    receiptSandbox == jobIsolation || receiptSandbox == "microvm" ||
    (receiptSandbox == "container" && jobIsolation == "bubblewrap")
  pass_needs_proven_task: receiptVerdict != "PASS" || taskScreening == "proven"
  pass_needs_every_test: >-
    receiptVerdict != "PASS" ||
    (receiptRuns > 0 && hiddenTotal > 0 && hiddenPassed == hiddenTotal && regressionPassed == regressionTotal)
  fail_needs_failing_test: >-
    receiptVerdict != "FAIL" || receiptReason == "NO_ACCEPTABLE_PATCH" ||
    (receiptRuns > 0 && (hiddenPassed < hiddenTotal || regressionPassed < regressionTotal))
  missing_patch_had_its_grace: >-
    receiptReason != "NO_ACCEPTABLE_PATCH" || (committedUploads == 0 && now >= jobSubmittedAt + gracePeriod)

examples:
  - name: a PASS that the second check agrees with
    context: { actor: fixbond, role: service }
    parameters:
      job: &job "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      receipt: &receipt "d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4"
    facts:
      now: 1600
      jobState: submitted
      jobTask: &task "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2"
      jobPatch: &patch "c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3"
      jobIsolation: bubblewrap
      taskScreening: proven
      taskBeliefs: fact
      policyInForce: &policy "e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5"
      receiptsIssued: 0
      receiptId: *receipt
      receiptJob: *job
      receiptTask: *task
      receiptPatch: *patch
      receiptVerdict: PASS
      receiptPolicy: *policy
      receiptReason: ALL_TESTS_PASSED
      receiptRuns: 3
      receiptSandbox: bubblewrap
      receiptApproved: true
      taskApproved: true
      hiddenTotal: 4
      hiddenPassed: 4
      regressionTotal: 20
      regressionPassed: 20
      jobSubmittedAt: 1000
      gracePeriod: 600
      committedUploads: 1
      secondCheck: agree
      secondVerdict: PASS
    expect: allow
  - name: a PASS that the second check is unsure of
    facts: { secondCheck: unsure }
    expect: deny
    broken: [second_check_agrees]
  - name: the hold that replaces it
    facts: { receiptVerdict: INCONCLUSIVE, receiptReason: SECOND_CHECK_UNSURE, secondCheck: unsure }
    expect: allow
  - name: a PASS on a test that has turned out flaky
    facts: { taskBeliefs: noise }
    expect: deny
    broken: [verdict_rests_on_facts]
  - name: the hold that replaces that
    facts: { receiptVerdict: INCONCLUSIVE, receiptReason: BELIEF_NOT_FACT, taskBeliefs: noise }
    expect: allow
  - name: a PASS on an unproven task
    facts: { taskScreening: unproven }
    expect: deny
    broken: [pass_needs_proven_task]
  - name: a PASS on a task that screening refused
    facts: { taskScreening: not_admitted }
    expect: deny
    broken: [task_is_admitted, pass_needs_proven_task]
  - name: a PASS from a weaker sandbox than the terms demand
    facts: { jobIsolation: container }
    expect: deny
    broken: [sandbox_meets_terms]
  - name: a PASS with one test short
    facts: { regressionPassed: 19 }
    expect: deny
    broken: [pass_needs_every_test]
  - name: a FAIL with one test short
    facts: { receiptVerdict: FAIL, receiptReason: BUG_NOT_FIXED, secondVerdict: FAIL, hiddenPassed: 3 }
    expect: allow
  - name: a FAIL although every test passed
    facts: { receiptVerdict: FAIL, receiptReason: BUG_NOT_FIXED, secondVerdict: FAIL }
    expect: deny
    broken: [fail_needs_failing_test]
  - name: no patch as the grace period ends
    facts: { receiptVerdict: FAIL, receiptReason: NO_ACCEPTABLE_PATCH, secondVerdict: FAIL, committedUploads: 0 }
    expect: allow
  - name: no patch a second earlier
    facts:
      { receiptVerdict: FAIL, receiptReason: NO_ACCEPTABLE_PATCH, secondVerdict: FAIL, committedUploads: 0, now: 1599 }
    expect: deny
    broken: [missing_patch_had_its_grace]
  - name: a payload for another job, patch and policy
    facts:
      {
        receiptId: &other "f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6",
        receiptJob: *other,
        receiptPatch: *other,
        receiptPolicy: *other,
      }
    expect: deny
    broken: [receipt_is_stored, receipt_is_for_job, receipt_is_for_committed_patch, receipt_names_policy]
  - name: a second receipt, for a judged job
    facts: { receiptsIssued: 1, jobState: judged }
    expect: deny
    broken: [one_receipt, job_is_submitted]
  - name: an approval that nobody gave
    facts: { taskApproved: false }
    expect: deny
    broken: [approval_was_given]
  - name: more tests passed than there are
    facts: { hiddenPassed: 5 }
    expect: deny
    code: FACTS_INCONSISTENT
