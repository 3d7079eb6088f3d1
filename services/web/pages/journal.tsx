import { Frame } from "../frame/frame.js";
import { mount } from "../frame/mount.js";
import { JournalPage } from "../journal/journal-page.js";
import { connect } from "../session/connect.js";

mount(
  <Frame>
    <JournalPage api={connect()} />
  </Frame>,
);
