// Pages through the list, or the transcripts, on a projector's page that the server has written.
import { Pager } from "./pager.js";

const READING_MS = 30_000;

let controlsInUse = null;

function startPaging() {
  const controls = document.querySelector(".pager");
  // The count of votes is swapped by itself, which must not turn back to the first page.
  if (controls === controlsInUse) return;
  controlsInUse = controls;
  const transcripts = [...document.querySelectorAll(".voting .paper")];
  const boxes = [...transcripts, ...document.querySelectorAll("[data-paged]")];
  if (!boxes.length) return;
  const pager = new Pager(boxes, controls, transcripts.length ? { pageMs: READING_MS } : {});
  pager.setItems(boxes.flatMap((box) => [...box.children]));
}

startPaging();
document.addEventListener("htmx:afterSwap", startPaging);
