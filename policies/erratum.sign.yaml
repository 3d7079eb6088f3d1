# Signing an erratum. The service's own need no agreement, and no rule may add a need.
action: erratum.sign
class: R3

facts:
  taskSealed: bool
  termsTask: digest
  signedReceipt: digest

rules:
  task_is_sealed: taskSealed
  job_is_the_tasks: >-
    parameters.job == "0000000000000000000000000000000000000000000000000000000000000000" || termsTask == parameters.task
  receipt_is_the_jobs: >-
    parameters.receipt == "0000000000000000000000000000000000000000000000000000000000000000" ||
    parameters.receipt == signedReceipt
  # An operator cannot speak as a reviewer or as the challenge pass, and the service writes no free text.
  source_is_the_askers: (parameters.source == "operator") == (context.role == "operator")

examples:
  - name: a verdict that its reviewer overturned
    context: { actor: service, role: service }
    parameters:
      task: &task "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2"
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      receipt: &receipt "d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4"
      source: reviewer
      erratum: "e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5"
    facts:
      taskSealed: true
      termsTask: *task
      signedReceipt: *receipt
    expect: allow
  - name: a contradiction that concerns no receipt
    parameters:
      job: &none "0000000000000000000000000000000000000000000000000000000000000000"
      receipt: *none
      source: challenge
    facts: { termsTask: *none, signedReceipt: *none }
    expect: allow
  - name: the operator's own words
    context: { actor: operator, role: operator }
    parameters: { source: operator }
    expect: allow
  - name: the operator, in a reviewer's name
    context: { actor: operator, role: operator }
    expect: deny
    broken: [source_is_the_askers]
  - name: a task that is not yet screened
    facts: { taskSealed: false }
    expect: deny
    broken: [task_is_sealed]
  - name: a job of another task
    facts: { termsTask: "f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6" }
    expect: deny
    broken: [job_is_the_tasks]
  - name: a receipt that the gate has not released
    facts: { signedReceipt: *none }
    expect: deny
    broken: [receipt_is_the_jobs]
