import { mount } from "../frame/mount.js";

mount(<h1>review</h1>);
