// Conversations shown live to someone who is not in them.
import { showTimeLeft } from "./countdown.js";
import { Pager } from "./pager.js";
import { Connection } from "./seat/connection.js";
import { Pane } from "./seat/pane.js";

const SIDES = ["Left", "Right"];
const NARROWEST_TABLE_REM = 22;
const TROUBLES = { reconnecting: "Reconnecting…", revoked: "This link does not work any more." };

const root = document.getElementById("show");
const [status, tables, choice] = ["status", "tables", "choice"].map((id) => document.getElementById(id));
const countdown = root.querySelector(".countdown");
const isProjector = "projector" in root.dataset;
const pager = isProjector && new Pager([tables], root.querySelector(".pager"), { arrange: setColumns });

let panes = [];
let deadline = 0;
/** Keys come in batches, and wait here to be shown in the rhythm in which they were typed. */
let coming = [];

const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

function headline({ status, round }) {
  const name = isProjector ? `Round ${round}` : "It";
  return {
    waiting: isProjector ? "The first round has not begun." : "It has not begun.",
    running: isProjector ? name : "Live",
    paused: `${name} is paused.`,
    over: `${name} is over.`,
  }[status];
}

function showScene(scene) {
  if (scene.status === "revealed") return location.reload();
  status.textContent = headline(scene);
  deadline = performance.now() + scene.remaining;
  countdown.hidden = scene.status !== "running";
  coming = [];
  panes = [];
  tables.replaceChildren();
  for (const { number, panes: screens } of scene.tables) {
    const table = tables.appendChild(copyOf("table"));
    table.querySelector("h2").textContent = `Table ${number}`;
    for (const [side, rows] of screens.entries()) {
      const element = table.querySelector(".panes").appendChild(copyOf("pane"));
      element.querySelector(".caption").textContent = screens.length > 1 ? SIDES[side] : "Judge and partner";
      const pane = new Pane(element, scene.whole_messages);
      pane.load(null, rows);
      panes.push(pane);
    }
  }
  if (choice) offerTables();
}

function offerTables() {
  const chosen = choice.value;
  const names = [...tables.querySelectorAll("h2")].map((heading) => heading.textContent);
  choice.replaceChildren(new Option("All tables", ""), ...names.map((name) => new Option(name)));
  choice.value = names.includes(chosen) ? chosen : "";
  choice.hidden = names.length < 2;
  showChosenTable();
}

function showChosenTable() {
  const isChosen = (table) => !choice.value || table.querySelector("h2").textContent === choice.value;
  pager.setItems([...tables.children].filter(isChosen));
}

/** As near to a square as the width allows. */
function setColumns(count) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const most = Math.floor(tables.clientWidth / rem / NARROWEST_TABLE_REM);
  tables.style.setProperty("--columns", Math.max(1, Math.min(most, Math.ceil(Math.sqrt(count)))));
}

function showDueKeys() {
  const now = performance.now();
  while (coming.length && coming[0].at <= now) {
    const { at, pane, isJudge, key } = coming.shift();
    if (pane.wholeMessages) pane.addMessage(isJudge, key);
    else pane.addKey(key, isJudge, at);
  }
  showTimeLeft(countdown, deadline);
}

new Connection({
  path: root.dataset.socket,
  onFrame(frame) {
    if (frame.type === "scene") showScene(frame);
    for (const [wait, place, isJudge, key] of frame.keys ?? []) {
      coming.push({ at: performance.now() + wait, pane: panes[place], isJudge, key });
    }
  },
  onLost(cause) {
    status.textContent = TROUBLES[cause];
    countdown.hidden = true;
    if (cause === "revoked") tables.replaceChildren();
  },
});
choice?.addEventListener("change", showChosenTable);
setInterval(showDueKeys, 30);
