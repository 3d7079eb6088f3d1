import { type ComponentChild, render } from "preact";
import "../styles/index.css";

export function mount(page: ComponentChild): void {
  render(<main>{page}</main>, document.getElementById("app") as HTMLElement);
}
