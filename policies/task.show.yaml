# Showing a task's seal, and with `files` its hidden tests and reference.
action: task.show
class: R2

facts:
  taskOwner: name

rules:
  to_its_owner: context.actor == taskOwner

examples:
  - name: the owner
    context: { actor: client-1, role: client }
    parameters:
      task: "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2"
      files: true
    facts:
      taskOwner: client-1
    expect: allow
  - name: another client
    context: { actor: client-2 }
    expect: deny
    broken: [to_its_owner]
  - name: the operator, for a client's task
    context: { actor: operator, role: operator }
    expect: deny
    broken: [to_its_owner]
