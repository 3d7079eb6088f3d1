# Storing a patch. A refusal here costs the agent nothing.
action: patch.submit
class: R1

facts:
  now: time
  actorAddress: address
  jobState: state
  jobDeadline: time
  jobAgent: address
  jobPatch: digest
  judgedSubmissions: int
  patchUploads: int
  receiptsIssued: int

rules:
  from_claiming_agent: actorAddress == jobAgent
  # After the digest is committed, only the patch behind it can still arrive.
  job_takes_patch: >-
    jobState == "claimed" ||
    (jobState == "submitted" && parameters.patch == jobPatch && receiptsIssued == 0)
  before_deadline: now < jobDeadline
  size_in_bounds: parameters.bytes <= 16 * 1024 * 1024
  # Each verdict tells the agent a little about the hidden tests.
  three_judged_submissions: judgedSubmissions < 3
  upload_quota: patchUploads < 20

examples:
  - name: a third submission, in the last second
    context: { actor: agent-1, role: agent }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      patch: &patch "c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3"
      bytes: 16777216
    facts:
      now: 1999
      actorAddress: &agent "0x2222222222222222222222222222222222222222"
      jobState: claimed
      jobDeadline: 2000
      jobAgent: *agent
      jobPatch: "0000000000000000000000000000000000000000000000000000000000000000"
      judgedSubmissions: 2
      patchUploads: 19
      receiptsIssued: 0
    expect: allow
  - name: the committed patch, uploaded late
    facts: { jobState: submitted, jobPatch: *patch }
    expect: allow
  - name: another patch than the committed one
    facts: { jobState: submitted, jobPatch: "f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6" }
    expect: deny
    broken: [job_takes_patch]
  - name: after the receipt
    facts: { jobState: submitted, jobPatch: *patch, receiptsIssued: 1 }
    expect: deny
    broken: [job_takes_patch]
  - name: at the deadline
    facts: { now: 2000 }
    expect: deny
    broken: [before_deadline]
  - name: from another agent
    facts: { actorAddress: "0x6666666666666666666666666666666666666666" }
    expect: deny
    broken: [from_claiming_agent]
  - name: a fourth submission
    facts: { judgedSubmissions: 3 }
    expect: deny
    broken: [three_judged_submissions]
  - name: too large, and one upload too many
    parameters: { bytes: 16777217 }
    facts: { patchUploads: 20 }
    expect: deny
    broken: [size_in_bounds, upload_quota]
