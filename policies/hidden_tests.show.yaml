# Showing a held job's hidden tests, patch and evidence to its reviewer.
action: hidden_tests.show
class: R2

facts:
  actorAddress: address
  jobState: state
  jobTask: digest
  jobReviewer: address
  termsSigned: bool
  actorActionsLastHour: int

rules:
  job_is_held: jobState == "held"
  task_is_the_jobs: parameters.task == jobTask
  to_its_reviewer: actorAddress == jobReviewer
  # Whoever stole the settlement key could fund a job on any task, with a reviewer of their own.
  terms_are_ours: termsSigned
  hourly_quota: actorActionsLastHour < 1000

examples:
  - name: the reviewer of a held job
    context: { actor: reviewer-1, role: reviewer }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      task: &task "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2"
    facts:
      actorAddress: &reviewer "0x3333333333333333333333333333333333333333"
      jobState: held
      jobTask: *task
      jobReviewer: *reviewer
      termsSigned: true
      actorActionsLastHour: 999
    expect: allow
  - name: once the job is settled
    facts: { jobState: settled }
    expect: deny
    broken: [job_is_held]
  - name: another task's tests
    parameters: { task: "f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6f6" }
    expect: deny
    broken: [task_is_the_jobs]
  - name: another reviewer
    facts: { actorAddress: "0x6666666666666666666666666666666666666666" }
    expect: deny
    broken: [to_its_reviewer]
  - name: terms that this gate never signed
    facts: { termsSigned: false }
    expect: deny
    broken: [terms_are_ours]
  - name: the quota used up
    facts: { actorActionsLastHour: 1000 }
    expect: deny
    broken: [hourly_quota]
  - name: an agent, even with the reviewer's wallet
    context: { role: agent }
    expect: deny
    code: ROLE_FORBIDDEN
