import { Frame } from "../frame/frame.js";
import { mount } from "../frame/mount.js";
import { VerifyPage } from "../verify/verify-page.js";

mount(
  <Frame>
    <VerifyPage />
  </Frame>,
);
