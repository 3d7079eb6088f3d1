import type { JSX } from "preact";
import type { TaskView } from "../../client/index.js";
import { Heading } from "../frame/heading.js";
import { saveFile } from "../frame/save-file.js";
import { AccountCard } from "../session/account-card.js";
import { useSession } from "../session/session.js";
import { Action } from "../ui/action.js";
import { Card } from "../ui/card.js";
import { Loaded, useLoad } from "../ui/loaded.js";
import { Notice } from "../ui/notice.js";
import { moment } from "../words/quantities.js";
import { NewJob } from "./new-job.js";
import { Screening } from "./screening.js";
import { TaskBadge } from "./task-list.js";

export function TaskPage({ id }: { id: string }): JSX.Element {
  const { api, account } = useSession();
  const load = useLoad(
    (signal) => api.getTask({ task: id, signal }),
    (task) => (task?.state === "screening" ? 1500 : undefined),
  );
  return (
    <>
      <Heading title={load.value?.title ?? "Task"} beside={load.value && <TaskBadge task={load.value} />} />
      <Loaded load={load} what="the task">
        {(task) => (
          <div class="split">
            <div class="stack">
              <Screening task={task} />
              {task.state === "admitted" && task.digest && (
                <Approval task={task} digest={task.digest} reload={load.reload} />
              )}
            </div>
            <div class="stack">
              {task.state === "admitted" && account?.address && <NewJob task={task} />}
              <AccountCard />
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}

function Approval({ task, digest, reload }: { task: TaskView; digest: string; reload: () => void }): JSX.Element {
  const { api } = useSession();
  const download = async (): Promise<void> =>
    saveFile(`task-${digest.slice(0, 12)}.tar.gz`, await api.exportTask({ task: task.id }));
  return (
    <Card title="Approval">
      {task.approvedAt ? (
        <Notice tone="good" title={`Approved on ${moment(task.approvedAt)}.`} />
      ) : (
        <p class="muted small">
          Approve only if you have read these tests, and a patch that passes them deserves the bounty. Receipts say
          whether a person did.{task.warnings > 0 && " This task has warnings, so approve it before you open a job."}
        </p>
      )}
      <div class="row">
        {!task.approvedAt && (
          <Action
            label="Approve the tests"
            run={() => api.approveTask({ task: task.id, body: { digest } }).then(reload)}
          />
        )}
        <Action label="Download the sealed task" run={download} />
      </div>
    </Card>
  );
}
