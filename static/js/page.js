// The small behaviours of organisers' pages, each switched on by a data attribute.
import { showTimeLeft } from "./countdown.js";

const HEALTH_MS = 2_000;

const deadlines = new WeakMap();

function runCountdowns() {
  for (const element of document.querySelectorAll("[data-remaining]")) {
    if (!deadlines.has(element)) {
      deadlines.set(element, performance.now() + Number(element.dataset.remaining));
    }
    showTimeLeft(element, deadlines.get(element));
  }
}

runCountdowns();
setInterval(runCountdowns, 250);
document.addEventListener("htmx:afterSwap", runCountdowns);

const MOMENT = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", timeZoneName: "short" };

function showLocalTimes() {
  const format = new Intl.DateTimeFormat("en-GB", MOMENT);
  for (const time of document.querySelectorAll("time[datetime]")) time.textContent = format.format(new Date(time.dateTime));
}

showLocalTimes();
document.addEventListener("htmx:afterSwap", showLocalTimes);

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("offline").hidden = !detail.xhr.readyState || detail.xhr.status !== 0;
});

// A menu closes on a click elsewhere, on Escape, when the focus leaves it, and with the page.
function closeMenus({ target, key }) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (key === "Escape") menu.querySelector("summary").focus();
    if (key ? key === "Escape" : !menu.contains(target)) menu.open = false;
  }
}

for (const type of ["click", "focusin", "keydown", "pagehide"]) addEventListener(type, closeMenus);

// Asked apart from the page's own polling, which a locked database may hold up.
async function watchHealth(notice) {
  try {
    const response = await fetch(notice.dataset.health);
    const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
    const trouble = response.status === 503 && isOurs ? (await response.text()).trim() : "";
    if (notice.textContent !== trouble) notice.textContent = trouble;
    notice.hidden = !trouble;
  } catch {
    // The polling says that the server is not answering.
  }
  setTimeout(watchHealth, HEALTH_MS, notice);
}

for (const notice of document.querySelectorAll("[data-health]")) setTimeout(watchHealth, HEALTH_MS, notice);

// A log-in that has lapsed answers with the log-in page, which must not land inside this one.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname !== "/login/") return;
  detail.shouldSwap = false;
  location.reload();
});
