# Taking a worker's report of a challenge's runs.
action: challenge.report
class: R1

facts:
  challengeOpen: bool
  attemptWorker: name
  runSandbox: isolation
  taskErased: bool

rules:
  challenge_is_open: challengeOpen && !taskErased
  from_its_worker: context.actor == attemptWorker
  from_its_sandbox: parameters.sandbox == runSandbox

examples:
  - name: the worker that was given the attempt
    context: { actor: worker-1, role: worker }
    parameters:
      challenge: challenge-1
      task: "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2"
      sandbox: container
      attempt: 1
    facts: { challengeOpen: true, attemptWorker: worker-1, runSandbox: container, taskErased: false }
    expect: allow
  - name: another worker, in another sandbox
    context: { actor: worker-2 }
    parameters: { sandbox: microvm }
    expect: deny
    broken: [from_its_worker, from_its_sandbox]
  - name: a second report
    facts: { challengeOpen: false }
    expect: deny
    broken: [challenge_is_open]
