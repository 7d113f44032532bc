// The tagging page: from keys and taps to changes. Nothing here waits for the network.
import { Outbox } from "./outbox.js";
import { Sheet } from "./sheet.js";
import { statusOf } from "./status.js";
import * as view from "./view.js";
import { NO_TAG, byId, rows, say, tagButtons } from "./view.js";

const setup = JSON.parse(byId("setup").textContent);
const isPractice = setup.dialogue === 0;
const END = rows.length + 1;
const outbox = new Outbox(setup.outbox, setup.dialogue);
const sheet = new Sheet(
  setup.dialogue,
  (held) => outbox.stampAfter(held),
  (change) => (!isPractice || change.field === "done") && outbox.add(change),
  ({ line }) => {
    view.drawLine(line, sheet.get("tag", line), sheet.get("note", line));
    view.drawEnding(Boolean(sheet.get("done")), isPractice);
  },
);
// In a narrower window, the codebook covers the lines.
const roomForBoth = matchMedia("(width > 60rem)");
let cursor = 1;
let isLeaving = false;

function moveTo(line, options) {
  cursor = Math.min(Math.max(line, 1), END);
  isLeaving = false;
  byId("note-form").hidden = true;
  say(cursor === END ? "That was the last line." : "");
  view.drawCursor(cursor, options);
}

function tag({ dataset: { tag, scope } }) {
  if (!roomForBoth.matches && !byId("codebook").hidden) {
    view.showCodebook(false);
    return say("The codebook was covering the line, so nothing was tagged.");
  }
  if (cursor === END) return say("That was the last line. Finish, or go back to change a tag.");
  if (!view.allows(cursor, tag)) return say(`${tag} is for ${scope}. Line ${cursor} still needs a tag.`);
  const row = rows[cursor - 1];
  sheet.tag(cursor, tag);
  moveTo(cursor + 1);
  if (isPractice) say(view.feedback(row, tag));
}

function undo() {
  const line = sheet.undo();
  if (line) moveTo(line);
  else say("There is nothing to undo. Move to a line and tag it again.");
}

function openNote() {
  if (cursor === END) moveTo(END - 1);
  byId("note-label").textContent = `Note on line ${cursor}`;
  byId("note").value = sheet.get("note", cursor);
  byId("note-form").hidden = false;
  byId("note").focus();
}

function closeNote() {
  byId("note-form").hidden = true;
  byId("lines").focus({ preventScroll: true });
}

function finish() {
  isLeaving = true;
  sheet.set("done", 0, "yes");
  say("The next dialogue opens as soon as this one is saved.");
}

const ACTIONS = {
  ArrowDown: () => moveTo(cursor + 1),
  ArrowUp: () => moveTo(cursor - 1),
  PageDown: () => moveTo(cursor + 10),
  PageUp: () => moveTo(cursor - 10),
  Home: () => moveTo(1),
  End: () => moveTo(END),
  Backspace: undo,
  Delete: () => cursor < END && sheet.tag(cursor, ""),
  Enter: () => (cursor === END ? finish() : say("Press End, then Enter, to finish early.")),
  Escape: () => view.showCodebook(false),
  "/": openNote,
  "?": () => view.showCodebook(),
};

function actionFor({ key, code, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return key === "z" && !altKey ? undo : null;
  if (target.closest("a, button") && (key === " " || key === "Enter")) return null;
  if (target.id === "codebook" && /^(Arrow|Page|Home|End)/.test(key)) return null;
  if (Object.hasOwn(ACTIONS, key)) return ACTIONS[key];
  // The key's place serves too, for keyboards whose digits need Shift.
  const names = [key === " " ? "0" : key.toLowerCase(), code.replace("Digit", "")];
  const button = names.map((name) => tagButtons.find((one) => one.dataset.key === name)).find(Boolean);
  return button && (() => tag(button));
}

document.addEventListener("keydown", (event) => {
  if (event.target.id === "note") return event.key === "Escape" && closeNote();
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not tag lines that nobody has read.
  if (!event.repeat || /^(Arrow|Page)/.test(event.key)) action();
});

function onPress(button, action) {
  // The focus stays off the button, or the next Space would press it again.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => action());
}

for (const button of tagButtons) onPress(button, () => tag(button));
onPress(byId("undo"), undo);
onPress(byId("write-note"), openNote);
onPress(byId("finish"), finish);
onPress(byId("unfinish"), () => sheet.set("done", 0, ""));
onPress(byId("toggle-codebook"), () => view.showCodebook());
byId("lines").addEventListener("click", ({ target }) => {
  const row = target.closest("[role=option]");
  if (row) moveTo(rows.indexOf(row) + 1, { scroll: false });
});
byId("note").addEventListener("input", ({ target: { value } }) => {
  sheet.set("note", cursor, value.replace(/[\0\p{Surrogate}]/gu, ""));
});
byId("note-form").addEventListener("submit", (event) => {
  event.preventDefault();
  closeNote();
});

outbox.addEventListener("change", ({ detail }) => sheet.receive(detail));
outbox.addEventListener("status", () => {
  const [state, text] = statusOf(outbox);
  const status = byId("saving");
  status.setAttribute("aria-live", state === "trouble" && status.dataset.state !== state ? "polite" : "off");
  status.dataset.state = state;
  status.textContent = isPractice && state === "saved" ? "This does not count" : text;
  if (isLeaving && !outbox.pending.size) {
    isLeaving = false;
    location.assign(byId("finish").dataset.next);
  }
});

setup.saved.forEach((change) => sheet.receive(change));
outbox.start();
roomForBoth.addEventListener("change", ({ matches }) => view.showCodebook(matches));
view.showCodebook(roomForBoth.matches);
view.drawEnding(Boolean(sheet.get("done")), isPractice);
moveTo(sheet.get("done") ? 1 : sheet.placeToResume(rows.length));
if (cursor === 1) say("Press a tag’s key or button for the marked line. Most lines need no tag.");
byId("lines").focus({ preventScroll: true });
