# Sealing an upload as not admitted, because no worker finished screening it.
action: task.abandon
class: R1

facts:
  taskSealed: bool
  taskErased: bool

rules:
  not_yet_sealed: taskSealed == false
  task_is_stored: taskErased == false

examples:
  - name: an upload that awaits screening
    context: { actor: service, role: service }
    parameters:
      upload: upload-1
    facts:
      taskSealed: false
      taskErased: false
    expect: allow
  - name: once it is sealed
    facts: { taskSealed: true }
    expect: deny
    broken: [not_yet_sealed]
  - name: once it is erased
    facts: { taskErased: true }
    expect: deny
    broken: [task_is_stored]
