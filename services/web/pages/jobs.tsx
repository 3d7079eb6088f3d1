import { idInPath, mount } from "../frame/mount.js";
import { JobList } from "../jobs/job-list.js";
import { JobPage } from "../jobs/job-page.js";
import { SessionFrame } from "../session/session-frame.js";

const id = idInPath();
mount(<SessionFrame>{id ? <JobPage id={id} /> : <JobList />}</SessionFrame>);
