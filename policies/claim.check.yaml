# Telling an agent, before it stakes a deposit, that its patch would be refused. Keep it in step with patch.submit.
action: claim.check
class: R1

facts:
  judgedSubmissions: int

rules:
  three_judged_submissions: judgedSubmissions < 3

examples:
  - name: a third job of a task
    context: { actor: agent-1, role: agent }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
    facts:
      judgedSubmissions: 2
    expect: allow
  - name: a fourth
    facts: { judgedSubmissions: 3 }
    expect: deny
    broken: [three_judged_submissions]
