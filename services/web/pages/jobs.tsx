import { mount } from "../frame/mount.js";

mount(<h1>jobs</h1>);
