import { idInPath, mount } from "../frame/mount.js";
import { SessionFrame } from "../session/session-frame.js";
import { OnlyFor } from "../session/sign-in.js";
import { TaskList } from "../tasks/task-list.js";
import { TaskPage } from "../tasks/task-page.js";

const id = idInPath();
mount(
  <SessionFrame>
    <OnlyFor roles={["client"]} title="Tasks">
      {id ? <TaskPage id={id} /> : <TaskList />}
    </OnlyFor>
  </SessionFrame>,
);
