import { idInPath, mount } from "../frame/mount.js";
import { HoldPage } from "../review/hold-page.js";
import { Queue } from "../review/queue.js";
import { SessionFrame } from "../session/session-frame.js";
import { OnlyFor } from "../session/sign-in.js";

const id = idInPath();
mount(
  <SessionFrame>
    <OnlyFor roles={id ? ["reviewer"] : ["reviewer", "operator"]} title="Review">
      {id ? <HoldPage id={id} /> : <Queue />}
    </OnlyFor>
  </SessionFrame>,
);
