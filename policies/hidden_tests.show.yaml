# Showing a held job's hidden tests to its reviewer.
action: hidden_tests.show
class: R2

facts:
  actorAddress: address
  jobState: state
  jobTask: digest
  jobReviewer: address
  actorActionsLastHour: int

rules:
  job_is_held: jobState == "held"
  task_is_the_jobs: parameters.task == jobTask
  to_its_reviewer: actorAddress == jobReviewer
  hourly_quota: actorActionsLastHour < 120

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
      actorActionsLastHour: 119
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
  - name: the quota used up
    facts: { actorActionsLastHour: 120 }
    expect: deny
    broken: [hourly_quota]
  - name: an agent, even with the reviewer's wallet
    context: { role: agent }
    expect: deny
    code: ROLE_FORBIDDEN
