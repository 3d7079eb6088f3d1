# Running a candidate against the hidden tests.
action: candidate.run
class: R2

facts:
  now: time
  jobState: state
  jobDeadline: time
  jobPatch: digest
  taskErased: bool
  judgedSubmissions: int
  receiptsIssued: int
  runAttempts: int
  agentRunsLastHour: int

rules:
  job_awaits_verdict: jobState == "submitted" && now < jobDeadline
  patch_is_committed: parameters.patch == jobPatch
  not_yet_judged: receiptsIssued == 0
  task_is_stored: taskErased == false
  three_judged_submissions: judgedSubmissions < 3
  # A run is tried again after a sandbox fault or a lost worker.
  attempts_quota: runAttempts < 10
  hourly_quota: agentRunsLastHour < 1000

examples:
  - name: the last run of each quota
    context: { actor: worker-1, role: worker }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      patch: &patch "c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3"
    facts:
      now: 1999
      jobState: submitted
      jobDeadline: 2000
      jobPatch: *patch
      taskErased: false
      judgedSubmissions: 2
      receiptsIssued: 0
      runAttempts: 9
      agentRunsLastHour: 999
    expect: allow
  - name: before the digest is committed
    facts: { jobState: claimed, jobPatch: "0000000000000000000000000000000000000000000000000000000000000000" }
    expect: deny
    broken: [job_awaits_verdict, patch_is_committed]
  - name: at the deadline
    facts: { now: 2000 }
    expect: deny
    broken: [job_awaits_verdict]
  - name: after the receipt, on an erased task
    facts: { receiptsIssued: 1, taskErased: true }
    expect: deny
    broken: [not_yet_judged, task_is_stored]
  - name: a fourth submission
    facts: { judgedSubmissions: 3 }
    expect: deny
    broken: [three_judged_submissions]
  - name: both quotas used up
    facts: { runAttempts: 10, agentRunsLastHour: 1000 }
    expect: deny
    broken: [attempts_quota, hourly_quota]
