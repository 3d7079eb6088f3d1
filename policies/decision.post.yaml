# Sending a reviewer's signed decision, with the service's gas. The ledger checks the signature.
action: decision.post
class: R4

facts:
  now: time
  jobState: state
  jobDeadline: time
  actorAddress: address
  jobReviewer: address
  jobReceipt: digest
  termsSigned: bool

rules:
  job_is_held: jobState == "held"
  before_deadline: now < jobDeadline
  from_its_reviewer: actorAddress == jobReviewer
  receipt_is_posted: parameters.receipt == jobReceipt
  terms_are_ours: termsSigned

examples:
  - name: the reviewer, in the last second
    context: { actor: reviewer-1, role: reviewer }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      receipt: &receipt "d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4"
      outcome: unwind
      reason: "c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3"
      signature: "e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5"
    facts:
      now: 1999
      jobState: held
      jobDeadline: 2000
      actorAddress: &reviewer "0x3333333333333333333333333333333333333333"
      jobReviewer: *reviewer
      jobReceipt: *receipt
      termsSigned: true
    expect: allow
  - name: too late, for a settled job
    facts: { now: 2000, jobState: settled }
    expect: deny
    broken: [job_is_held, before_deadline]
  - name: another reviewer
    facts: { actorAddress: "0x6666666666666666666666666666666666666666" }
    expect: deny
    broken: [from_its_reviewer]
  - name: about another receipt
    parameters: { receipt: "f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6" }
    expect: deny
    broken: [receipt_is_posted]
  - name: terms that this gate never signed
    facts: { termsSigned: false }
    expect: deny
    broken: [terms_are_ours]
