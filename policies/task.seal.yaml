# Taking a worker's seal for an upload. The first one stands.
action: task.seal
class: R1

facts:
  taskSealed: bool
  taskErased: bool
  attemptWorker: name

rules:
  not_yet_sealed: taskSealed == false
  task_is_stored: taskErased == false
  from_its_worker: context.actor == attemptWorker

examples:
  - name: the worker that was given the attempt
    context: { actor: worker-1, role: worker }
    parameters:
      upload: upload-1
      attempt: 1
    facts:
      taskSealed: false
      taskErased: false
      attemptWorker: worker-1
    expect: allow
  - name: once it is sealed
    facts: { taskSealed: true }
    expect: deny
    broken: [not_yet_sealed]
  - name: once it is erased
    facts: { taskErased: true }
    expect: deny
    broken: [task_is_stored]
  - name: another worker
    context: { actor: worker-2 }
    expect: deny
    broken: [from_its_worker]
  - name: a client cannot admit its own task
    context: { role: client }
    expect: deny
    code: ROLE_FORBIDDEN
