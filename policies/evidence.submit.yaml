# Taking a worker's report of a run.
action: evidence.submit
class: R1

facts:
  runWorker: name
  runReported: bool
  receiptsIssued: int

rules:
  from_its_worker: context.actor == runWorker
  one_report: runReported == false
  not_yet_judged: receiptsIssued == 0

examples:
  - name: the worker that was given the run
    context: { actor: worker-1, role: worker }
    parameters:
      job: "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"
      run: 1
    facts:
      runWorker: worker-1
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
  - name: an agent
    context: { role: agent }
    expect: deny
    code: ROLE_FORBIDDEN
