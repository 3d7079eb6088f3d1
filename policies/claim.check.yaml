# Telling an agent, before it stakes a deposit, that its patch would be refused or could get no PASS.
# Keep the count in step with patch.submit.
action: claim.check
class: R1

facts:
  judgedSubmissions: int
  taskBeliefs: tag

rules:
  three_judged_submissions: judgedSubmissions < 3
  task_is_not_refuted: taskBeliefs != "noise"

examples:
  - name: a third job of a task
    context: { actor: agent-1, role: agent }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
    facts:
      judgedSubmissions: 2
      taskBeliefs: fact
    expect: allow
  - name: a fourth
    facts: { judgedSubmissions: 3 }
    expect: deny
    broken: [three_judged_submissions]
  - name: a job whose task a challenge has refuted since
    facts: { taskBeliefs: noise }
    expect: deny
    broken: [task_is_not_refuted]
