# Sending a time-out. The end of a dispute window is payout.send instead.
action: job.expire
class: R4

facts:
  now: time
  jobState: state
  jobDeadline: time
  jobKeyRevoked: bool

rules:
  deadline_has_passed: now >= jobDeadline
  # A verdict by a revoked key pays nobody: its time-out holds the job.
  never_a_payout: >-
    jobState in ["open", "claimed", "submitted", "held"] || (jobState == "judged" && jobKeyRevoked)

examples:
  - name: a claim, at its deadline
    context: { actor: fixbond, role: service }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
    facts:
      now: 2000
      jobState: claimed
      jobDeadline: 2000
      jobKeyRevoked: false
    expect: allow
  - name: a second earlier
    facts: { now: 1999 }
    expect: deny
    broken: [deadline_has_passed]
  - name: a hold that nobody reviewed
    facts: { jobState: held }
    expect: allow
  - name: a judged job
    facts: { jobState: judged }
    expect: deny
    broken: [never_a_payout]
  - name: a job judged by a key since revoked
    facts: { jobState: judged, jobKeyRevoked: true }
    expect: allow
  - name: a settled job
    facts: { jobState: settled, jobDeadline: 0 }
    expect: deny
    broken: [never_a_payout]
