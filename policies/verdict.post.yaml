# Sending a signed settlement to the escrow.
action: verdict.post
class: R4

facts:
  now: time
  jobState: state
  jobDeadline: time
  jobAgent: address
  jobPatch: digest
  signedReceipt: digest
  signedVerdict: verdict

rules:
  job_awaits_verdict: jobState == "submitted" && now < jobDeadline
  patch_is_committed: parameters.patch == jobPatch
  payee_is_claiming_agent: parameters.payee == jobAgent
  verdict_was_signed: signedVerdict != "NONE" && parameters.verdict == signedVerdict
  receipt_was_signed: parameters.receipt == signedReceipt

examples:
  - name: the signed verdict, in the last second
    context: { actor: fixbond, role: service }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      patch: &patch "c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3"
      payee: &agent "0x2222222222222222222222222222222222222222"
      verdict: PASS
      receipt: &receipt "d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4"
    facts:
      now: 1999
      jobState: submitted
      jobDeadline: 2000
      jobAgent: *agent
      jobPatch: *patch
      signedReceipt: *receipt
      signedVerdict: PASS
    expect: allow
  - name: another verdict than the signed one
    facts: { signedVerdict: FAIL }
    expect: deny
    broken: [verdict_was_signed]
  - name: nothing signed
    facts: { signedVerdict: NONE, signedReceipt: "0000000000000000000000000000000000000000000000000000000000000000" }
    expect: deny
    broken: [verdict_was_signed, receipt_was_signed]
  - name: someone else has posted it
    facts: { jobState: judged }
    expect: deny
    broken: [job_awaits_verdict]
  - name: at the deadline
    facts: { now: 2000 }
    expect: deny
    broken: [job_awaits_verdict]
  - name: another payee and patch
    parameters:
      {
        payee: "0x6666666666666666666666666666666666666666",
        patch: "f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6",
      }
    expect: deny
    broken: [payee_is_claiming_agent, patch_is_committed]
