# Giving a job's task and committed patch to a worker, for one attempt.
action: candidate.run
class: R2

facts:
  now: time
  jobState: state
  jobDeadline: time
  jobIsolation: isolation
  runsOver: bool
  judgedSubmissions: int
  runAttempts: int
  agentRunsLastHour: int

rules:
  job_awaits_verdict: jobState == "submitted" && now < jobDeadline
  runs_are_needed: runsOver == false
  sandbox_meets_terms: >-
    parameters.sandbox == jobIsolation || parameters.sandbox == "microvm" ||
    (parameters.sandbox == "container" && jobIsolation == "bubblewrap")
  # A denial that rests on judgedSubmissions or runAttempts is for good, and the job is held.
  three_judged_submissions: judgedSubmissions < 3
  # An attempt is lost when its worker dies.
  attempts_quota: runAttempts < 20
  hourly_quota: agentRunsLastHour < 1000

examples:
  - name: the last run of each quota
    context: { actor: worker-1, role: worker }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      sandbox: container
    facts:
      now: 1999
      jobState: submitted
      jobDeadline: 2000
      jobIsolation: bubblewrap
      runsOver: false
      judgedSubmissions: 2
      runAttempts: 19
      agentRunsLastHour: 999
    expect: allow
  - name: before the digest is committed
    facts: { jobState: claimed }
    expect: deny
    broken: [job_awaits_verdict]
  - name: at the deadline
    facts: { now: 2000, runsOver: true }
    expect: deny
    broken: [job_awaits_verdict, runs_are_needed]
  - name: after a finished run
    facts: { runsOver: true }
    expect: deny
    broken: [runs_are_needed]
  - name: a fourth submission
    facts: { judgedSubmissions: 3 }
    expect: deny
    broken: [three_judged_submissions]
  - name: both quotas used up
    facts: { runAttempts: 20, agentRunsLastHour: 1000 }
    expect: deny
    broken: [attempts_quota, hourly_quota]
  - name: a sandbox that is weaker than the terms demand
    facts: { jobIsolation: microvm }
    expect: deny
    broken: [sandbox_meets_terms]
