import { mount } from "../frame/mount.js";

mount(<h1>verify</h1>);
