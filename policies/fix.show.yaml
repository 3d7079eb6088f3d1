# Showing a job's patch to its client.
action: fix.show
class: R2

facts:
  actorAddress: address
  jobClient: address
  jobVerdict: verdict
  jobReceipt: digest
  jobPaid: bool
  signedReceipt: digest
  termsSigned: bool

rules:
  to_its_client: actorAddress == jobClient
  passed_or_paid: jobPaid || (jobVerdict == "PASS" && jobReceipt == signedReceipt)
  terms_are_ours: termsSigned

examples:
  - name: once a PASS is posted
    context: { actor: client-1, role: client }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
    facts:
      actorAddress: &client "0x1111111111111111111111111111111111111111"
      jobClient: *client
      jobVerdict: PASS
      jobReceipt: &receipt "d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4"
      jobPaid: false
      signedReceipt: *receipt
      termsSigned: true
    expect: allow
  - name: a hold that the reviewer paid
    facts: { jobVerdict: INCONCLUSIVE, jobPaid: true }
    expect: allow
  - name: a PASS that is signed and not yet posted
    facts: { jobVerdict: NONE }
    expect: deny
    broken: [passed_or_paid]
  - name: a FAIL
    facts: { jobVerdict: FAIL }
    expect: deny
    broken: [passed_or_paid]
  - name: a PASS that the gate did not sign
    facts: { jobReceipt: "f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6" }
    expect: deny
    broken: [passed_or_paid]
  - name: another client
    facts: { actorAddress: "0x6666666666666666666666666666666666666666" }
    expect: deny
    broken: [to_its_client]
  - name: terms that this gate never signed
    facts: { termsSigned: false }
    expect: deny
    broken: [terms_are_ours]
