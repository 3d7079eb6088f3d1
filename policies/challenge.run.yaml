# Giving an old task, and perhaps a judged patch, to a worker, for one attempt at refuting what is believed of them.
action: challenge.run
class: R2

facts:
  challengeOpen: bool
  challengeAttempts: int
  jobIsolation: isolation
  taskErased: bool

rules:
  challenge_is_open: challengeOpen && !taskErased
  sandbox_meets_terms: >-
    parameters.sandbox == jobIsolation || parameters.sandbox == "microvm" ||
    (parameters.sandbox == "container" && jobIsolation == "bubblewrap")
  # An attempt is lost when its worker dies, or is needed for a screening or a verdict.
  attempts_quota: challengeAttempts < 20

examples:
  - name: the last attempt of the quota
    context: { actor: worker-1, role: worker }
    parameters:
      challenge: challenge-1
      task: "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2"
      sandbox: container
    facts: { challengeOpen: true, challengeAttempts: 19, jobIsolation: container, taskErased: false }
    expect: allow
  - name: a challenge that is over, with its quota used up
    facts: { challengeOpen: false, challengeAttempts: 20 }
    expect: deny
    broken: [challenge_is_open, attempts_quota]
  - name: a sandbox that is weaker than the job's terms demand
    facts: { jobIsolation: microvm }
    expect: deny
    broken: [sandbox_meets_terms]
