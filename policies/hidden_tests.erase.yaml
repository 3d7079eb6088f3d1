# Erasing a task's key, and so its files, patches and evidence. No verdict on it can be replayed afterwards.
action: hidden_tests.erase
class: R5

facts:
  now: time
  taskOwner: name
  taskLiveJobs: int
  taskFundableUntil: time

rules:
  owner_or_operator: context.role == "operator" || context.actor == taskOwner
  no_live_job: taskLiveJobs == 0
  # Signed terms can be funded without asking the service again.
  no_fundable_terms: now >= taskFundableUntil

examples:
  - name: the owner, as the last terms lapse
    context: { actor: client-1, role: client }
    parameters:
      task: "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2"
    facts:
      now: 2000
      taskOwner: client-1
      taskLiveJobs: 0
      taskFundableUntil: 2000
    expect: allow
  - name: the operator
    context: { actor: operator-1, role: operator }
    expect: allow
  - name: another client
    context: { actor: client-2 }
    expect: deny
    broken: [owner_or_operator]
  - name: while terms can still be funded
    facts: { now: 1999 }
    expect: deny
    broken: [no_fundable_terms]
  - name: while a job is live
    facts: { taskLiveJobs: 1 }
    expect: deny
    broken: [no_live_job]
