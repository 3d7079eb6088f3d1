# Giving an upload to a worker, for one attempt at screening.
action: task.screen
class: R2

facts:
  taskSealed: bool
  taskErased: bool
  screeningAttempts: int

rules:
  not_yet_sealed: taskSealed == false
  task_is_stored: taskErased == false
  # An attempt is lost when its worker dies. Past this, the task is sealed as not admitted.
  attempts_quota: screeningAttempts < 20

examples:
  - name: the last attempt
    context: { actor: worker-1, role: worker }
    parameters:
      upload: upload-1
    facts:
      taskSealed: false
      taskErased: false
      screeningAttempts: 19
    expect: allow
  - name: once it is sealed
    facts: { taskSealed: true }
    expect: deny
    broken: [not_yet_sealed]
  - name: once it is erased
    facts: { taskErased: true }
    expect: deny
    broken: [task_is_stored]
  - name: one attempt too many
    facts: { screeningAttempts: 20 }
    expect: deny
    broken: [attempts_quota]
  - name: an agent
    context: { role: agent }
    expect: deny
    code: ROLE_FORBIDDEN
