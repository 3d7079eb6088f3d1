# Giving up on a job's runs, which leads to a hold. No rule may add a need.
action: candidate.abandon
class: R1

facts:
  jobState: state

rules:
  job_is_submitted: jobState == "submitted"

examples:
  - name: a submitted job
    context: { actor: service, role: service }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
    facts:
      jobState: submitted
    expect: allow
  - name: before the digest is committed
    facts: { jobState: claimed }
    expect: deny
    broken: [job_is_submitted]
  - name: a worker
    context: { role: worker }
    expect: deny
    code: ROLE_FORBIDDEN
