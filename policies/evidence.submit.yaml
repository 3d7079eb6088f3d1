# Taking a worker's report of a run.
action: evidence.submit
class: R1

facts:
  jobIsolation: isolation
  runWorker: name
  runSandbox: isolation
  runReported: bool
  receiptsIssued: int

rules:
  from_its_worker: context.actor == runWorker
  from_its_sandbox: parameters.sandbox == runSandbox
  sandbox_meets_terms: >-
    parameters.sandbox == jobIsolation || parameters.sandbox == "microvm" ||
    (parameters.sandbox == "container" && jobIsolation == "bubblewrap")
  one_report: runReported == false
  not_yet_judged: receiptsIssued == 0

examples:
  - name: the worker that was given the run
    context: { actor: worker-1, role: worker }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      run: 1
      sandbox: container
    facts:
      jobIsolation: container
      runWorker: worker-1
      runSandbox: container
      runReported: false
      receiptsIssued: 0
    expect: allow
  - name: another worker
    context: { actor: worker-2 }
    expect: deny
    broken: [from_its_worker]
  - name: a second report, after the receipt
    facts: { runReported: true, receiptsIssued: 1 }
    expect: deny
    broken: [one_report, not_yet_judged]
  - name: evidence from a weaker sandbox
    parameters: { sandbox: bubblewrap }
    expect: deny
    broken: [from_its_sandbox, sandbox_meets_terms]
  - name: evidence that claims a stronger one than was granted
    parameters: { sandbox: microvm }
    expect: deny
    broken: [from_its_sandbox]
  - name: an agent
    context: { role: agent }
    expect: deny
    code: ROLE_FORBIDDEN
