# Recording that a person read the screened tests. Later receipts say so.
action: task.approve
class: R1

facts:
  taskOwner: name
  taskScreening: screening
  taskErased: bool

rules:
  by_its_owner: context.actor == taskOwner
  task_is_admitted: taskScreening in ["proven", "unproven"] && !taskErased

examples:
  - name: the owner
    context: { actor: client-1, role: client }
    parameters:
      task: "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2"
    facts:
      taskOwner: client-1
      taskScreening: proven
      taskErased: false
    expect: allow
  - name: the operator, for a client's task
    context: { actor: operator, role: operator }
    expect: deny
    broken: [by_its_owner]
  - name: a task that screening refused
    facts: { taskScreening: not_admitted }
    expect: deny
    broken: [task_is_admitted]
