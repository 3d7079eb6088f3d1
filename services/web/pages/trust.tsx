import { mount } from "../frame/mount.js";

mount(<h1>trust</h1>);
