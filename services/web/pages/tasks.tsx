import { mount } from "../frame/mount.js";

mount(<h1>tasks</h1>);
