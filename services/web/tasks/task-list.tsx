import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { TaskSummary } from "../../client/index.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { Heading } from "../frame/heading.js";
import { pathTo } from "../frame/paths.js";
import { Paged } from "../session/paged.js";
import { useSession } from "../session/session.js";
import { Action, type Say } from "../ui/action.js";
import { Card, Empty } from "../ui/card.js";
import { FileDrop } from "../ui/file-drop.js";
import { ListTable } from "../ui/list-table.js";
import { Badge } from "../ui/mark.js";
import { Visible } from "../ui/visible.js";
import { day, number } from "../words/quantities.js";

const STATES = {
  screening: ["info", "Screening"],
  admitted: ["good", "Admitted"],
  not_admitted: ["bad", "Not admitted"],
  erased: ["plain", "Erased"],
} as const;

export function TaskBadge({ task }: { task: TaskSummary }): JSX.Element {
  const [tone, words] = STATES[task.state];
  return <Badge tone={tone}>{words}</Badge>;
}

export function TaskList(): JSX.Element {
  const { api } = useSession();
  return (
    <>
      <Heading title="Tasks">
        A task is a bug report, the buggy code and hidden tests. Once screening admits it, you can put a bounty on it.
      </Heading>
      <div class="split">
        <Card title="Your tasks">
          <Paged
            what="your tasks"
            read={api.listTasks}
            empty={<Empty title="You have no tasks yet">Upload one to have it screened.</Empty>}
          >
            {(tasks) => (
              <ListTable
                label="Tasks"
                rows={tasks}
                columns={{
                  Task: ({ id, title }) => (
                    <a href={pathTo(`tasks/${id}`)}>
                      <Visible text={title} prose />
                    </a>
                  ),
                  State: (task) => <TaskBadge task={task} />,
                  Approved: ({ approvedAt }) => (approvedAt ? day(approvedAt) : "No"),
                  Posted: ({ createdAt }) => day(createdAt),
                }}
              />
            )}
          </Paged>
        </Card>
        <Upload />
      </div>
    </>
  );
}

function Upload(): JSX.Element {
  const { api, service } = useSession();
  const [file, setFile] = useState<File>();
  const upload = async (say: Say): Promise<void> => {
    if (!file) throw new Refusal("ARCHIVE_MISSING", "Choose the task's archive first.");
    if (file.size > service.limits.uploadBytes) {
      throw new Refusal(
        "UPLOAD_TOO_LARGE",
        `The archive has ${number(file.size)} bytes, and the limit is ${number(service.limits.uploadBytes)}.`,
      );
    }
    say("Uploading…");
    const { id } = await api.uploadTask({ body: new Uint8Array(await file.arrayBuffer()) });
    location.assign(pathTo(`tasks/${id}`));
  };
  return (
    <Card title="Post a task">
      <Action primary label="Upload and screen" run={upload}>
        <FileDrop label="Task archive (.zip or .tar.gz)" chosen={file?.name} onFile={setFile} />
        <p class="muted small">
          It holds <code>task.yaml</code>, <code>bug.md</code>, <code>repo/</code>, <code>hidden/</code> and, if you
          have a fix, <code>reference.patch</code>. Agents never see the last two, nor any patches in{" "}
          <code>alternatives/</code> and <code>wrong/</code>.
        </p>
      </Action>
    </Card>
  );
}
