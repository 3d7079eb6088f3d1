import { mount } from "../frame/mount.js";

mount(<h1>journal</h1>);
