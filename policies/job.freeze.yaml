# Holding a judged job for the reviewer. It needs no agreement, and no rule may add a need.
action: job.freeze
class: R4

facts:
  now: time
  jobState: state
  jobDeadline: time
  jobHold: hold
  jobReceipt: digest

rules:
  # A disputed FAIL would stand if the reviewer never answered. Frozen, it unwinds.
  judged_or_disputed: jobState == "judged" || (jobState == "held" && jobHold == "dispute")
  within_window: now < jobDeadline
  receipt_is_posted: parameters.receipt == jobReceipt

examples:
  - name: in the last second of the window
    context: { actor: fixbond, role: service }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      receipt: &receipt "d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4"
    facts:
      now: 1999
      jobState: judged
      jobDeadline: 2000
      jobHold: none
      jobReceipt: *receipt
    expect: allow
  - name: as the window ends
    facts: { now: 2000 }
    expect: deny
    broken: [within_window]
  - name: a disputed job
    facts: { jobState: held, jobHold: dispute }
    expect: allow
  - name: a job that is frozen already
    facts: { jobState: held, jobHold: freeze }
    expect: deny
    broken: [judged_or_disputed]
  - name: another receipt than the posted one
    parameters: { receipt: "f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6" }
    expect: deny
    broken: [receipt_is_posted]
