// Pages through the list on a projector's page that the server has written.
import { Pager } from "./pager.js";

function startPaging() {
  const box = document.querySelector("[data-paged]");
  if (box) new Pager(box, document.querySelector(".pager")).setItems([...box.children]);
}

startPaging();
document.addEventListener("htmx:afterSwap", startPaging);
