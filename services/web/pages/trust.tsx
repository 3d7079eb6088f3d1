import { Frame } from "../frame/frame.js";
import { mount } from "../frame/mount.js";
import { connect } from "../session/connect.js";
import { TrustPage } from "../trust/trust-page.js";

mount(
  <Frame>
    <TrustPage api={connect()} />
  </Frame>,
);
