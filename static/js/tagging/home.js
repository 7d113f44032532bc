// Sends whatever an earlier visit could not, then shows the progress with it.
import { Outbox } from "./outbox.js";
import { statusOf } from "./status.js";

const outbox = new Outbox(JSON.parse(document.getElementById("setup").textContent));
const notice = document.getElementById("saving");
let isOutOfDate = false;

outbox.addEventListener("status", () => {
  const [state, text] = statusOf(outbox);
  notice.hidden = state !== "trouble";
  notice.textContent = text;
  if (isOutOfDate && state === "saved") location.reload();
});
outbox.start();
isOutOfDate = outbox.pending.size > 0;
