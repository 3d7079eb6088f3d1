# Reading a job needs only a well-formed request from a known role.
action: job.read
class: R0

facts: {}

rules: {}

examples:
  - name: an agent reads a job
    context: { actor: agent-1, role: agent }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
    facts: {}
    expect: allow
  - name: a job's id must be a digest
    parameters: { job: latest }
    expect: deny
    code: ACTION_INVALID
