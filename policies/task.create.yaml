# Storing an uploaded task for screening.
action: task.create
class: R1

facts:
  actorTasks: int
  actorActionsLastHour: int

rules:
  size_in_bounds: parameters.bytes >= 1 && parameters.bytes <= 256 * 1024 * 1024
  files_in_bounds: parameters.files >= 1 && parameters.files <= 50000
  stored_tasks_quota: actorTasks < 10000
  hourly_quota: actorActionsLastHour < 1000

examples:
  - name: the largest task, as the last of each quota
    context: { actor: client-1, role: client }
    parameters:
      upload: upload-1
      bytes: 268435456
      files: 50000
    facts:
      actorTasks: 9999
      actorActionsLastHour: 999
    expect: allow
  - name: one byte and one file too many
    parameters: { bytes: 268435457, files: 50001 }
    expect: deny
    broken: [size_in_bounds, files_in_bounds]
  - name: an empty upload
    parameters: { bytes: 0, files: 0 }
    expect: deny
    broken: [size_in_bounds, files_in_bounds]
  - name: both quotas used up
    facts: { actorTasks: 10000, actorActionsLastHour: 1000 }
    expect: deny
    broken: [stored_tasks_quota, hourly_quota]
  - name: an agent cannot create a task
    context: { role: agent }
    expect: deny
    code: ROLE_FORBIDDEN
