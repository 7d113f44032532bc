// The rater's page: from keys and taps to changes. Nothing here waits for the network.
import { forLines } from "./lines.js";
import { Outbox } from "./outbox.js";
import { statusOf } from "./status.js";
import * as view from "./view.js";
import { NO_TAG, byId, codesIn, confidenceButtons, isPractice, say, setup, tagButtons, units } from "./view.js";
import { forWholeUnits } from "./whole-units.js";
import { Work } from "./work.js";

const isOfLines = setup.unit === "line";
const isVerdict = setup.question === "verdict";
const takesSeveral = setup.question === "tags";
const outbox = new Outbox(setup.outbox, setup.dialogue);
const work = new Work(
  (held) => outbox.stampAfter(held),
  (change) => (!isPractice || change.field === "done") && outbox.add(change),
  (change) => {
    const unit = view.unitOf(change);
    if (unit) drawUnit(unit);
    if (cursor !== null) draw();
  },
);
// In a narrower window, the codebook covers the units.
const roomForBoth = matchMedia("(width > 60rem)");
let cursor = null;
let isLeaving = false;

view.findUnits();
const page = { work, outbox, cursor: () => cursor, moveTo, next, isAnswered, leave, drawUnit };
const layout = (isOfLines ? forLines : forWholeUnits)(page);

function isAnswered(unit) {
  return Boolean(unit && work.get(unit) && (!isVerdict || work.get(unit, "confidence")));
}

function drawUnit(unit) {
  view.drawUnit(unit, work.get(unit), isVerdict ? "" : work.get(unit, "note"));
}

function draw() {
  const unit = units[cursor];
  view.drawButtons(unit, unit ? work.get(unit) : "", unit && work.get(unit, "confidence"));
  if (isVerdict) byId("grounds").hidden = !(unit && work.get(unit));
  if (unit && document.activeElement !== byId("note")) byId("note").value = work.get(unit, "note");
  layout.draw();
}

function moveTo(place, { scroll = true } = {}) {
  cursor = Math.min(Math.max(place, 0), units.length);
  isLeaving = false;
  closeNote();
  say(isOfLines && cursor === units.length ? "That was the last line." : "");
  view.drawCursor(units[cursor]);
  draw();
  if (scroll) view.scrollToCursor();
}

function next() {
  const unit = units[cursor];
  if (takesSeveral && !work.get(unit)) work.answer(unit, NO_TAG);
  if (!isAnswered(unit)) return say(work.get(unit) ? "Say how sure you are first." : "Choose an answer first.");
  moveTo(cursor + 1);
  if (isPractice) say(view.feedback(unit.element, work.get(unit)));
}

function choose({ dataset: { tag, scope } }) {
  const unit = units[cursor];
  if (!roomForBoth.matches && !byId("codebook").hidden) {
    view.showCodebook(false);
    return say("The codebook was covering the text, so nothing was chosen.");
  }
  if (!unit) return isOfLines && say("That was the last line. Finish, or go back to change an answer.");
  if (!view.allows(unit, tag)) return say(`${tag} is for ${scope}. Line ${unit.line} still needs a tag.`);
  if (takesSeveral) return tag === NO_TAG ? next() : work.answer(unit, toggled(work.get(unit), tag));
  work.answer(unit, tag);
  if (isVerdict) say("");
  else next();
}

function toggled(answer, code) {
  const all = tagButtons.map(({ dataset }) => dataset.tag);
  return all.filter((one) => codesIn(answer).includes(one) !== (one === code)).join("+");
}

function setConfidence({ dataset: { confidence } }) {
  if (byId("grounds").hidden) return say("Choose an answer first.");
  work.set(units[cursor], "confidence", confidence);
  say("");
  // On a phone, that would raise the keyboard over the dialogue.
  if (matchMedia("(pointer: fine)").matches) byId("note").focus();
}

function undo() {
  const unit = work.undo();
  if (unit) moveTo(units.indexOf(unit));
  else say("There is nothing to undo. Go back and answer again.");
}

function openNote() {
  if (cursor === units.length) moveTo(cursor - 1);
  if (isOfLines) byId("note-label").textContent = `Note on line ${cursor + 1}`;
  byId("note-form").hidden = false;
  byId("note").focus();
}

function closeNote() {
  byId("note-form").hidden = !isVerdict;
  byId(isOfLines ? "lines" : "scroller").focus({ preventScroll: true });
}

function leave() {
  isLeaving = true;
  say("The next page opens as soon as this one is saved.");
  showStatus();
}

function enter() {
  if (cursor === units.length) layout.buttons.finish();
  else if (isOfLines && !takesSeveral) say("Press End, then Enter, to finish early.");
  else next();
}

const KEYS = {
  Backspace: undo,
  Delete: () => units[cursor] && work.answer(units[cursor], ""),
  Enter: enter,
  Escape: () => view.showCodebook(false),
  "/": openNote,
  "?": () => view.showCodebook(),
};
const choiceButtons = [...tagButtons, ...confidenceButtons];
const press = (button) => (button.dataset.confidence ? setConfidence : choose)(button);

function actionFor({ key, code, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return key === "z" && !altKey ? undo : null;
  if (target.closest("a, button") && (key === " " || key === "Enter")) return null;
  if (target.id === "codebook" && /^(Arrow|Page|Home|End)/.test(key)) return null;
  const keys = { ...KEYS, ...layout.keys() };
  const named = [key, key.toLowerCase()].find((name) => Object.hasOwn(keys, name));
  if (named) return keys[named];
  // The key's place serves too, for keyboards whose digits need Shift.
  const names = [key === " " ? "space" : key.toLowerCase(), code.replace("Digit", "")];
  const button = names.map((name) => choiceButtons.find((one) => one.dataset.keys.split(" ").includes(name))).find(Boolean);
  return button && (() => press(button));
}

document.addEventListener("keydown", (event) => {
  if (event.target.id === "note") return event.key === "Escape" && closeNote();
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not answer for units that nobody has read.
  if (!event.repeat || /^(Arrow|Page)/.test(event.key)) action();
});

function onPress(button, action) {
  // The focus stays off the button, or the next Space would press it again.
  button?.addEventListener("mousedown", (event) => event.preventDefault());
  button?.addEventListener("click", action);
}

// Nor must the second half of a double click answer for a whole unit that has just appeared.
for (const button of choiceButtons) onPress(button, ({ detail }) => (isOfLines || detail < 2) && press(button));
const buttons = { undo, "write-note": openNote, "toggle-codebook": () => view.showCodebook(), ...layout.buttons };
for (const [id, action] of Object.entries(buttons)) onPress(byId(id), () => action());
byId("note").addEventListener("input", ({ target: { value } }) => {
  work.set(units[cursor], "note", value.replace(/[\0\p{Surrogate}]/gu, ""));
});
byId("note-form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (isVerdict) next();
  else closeNote();
});

function showStatus() {
  const [state, text] = statusOf(outbox);
  const status = byId("saving");
  status.setAttribute("aria-live", state === "trouble" && status.dataset.state !== state ? "polite" : "off");
  status.dataset.state = state;
  status.textContent = isPractice && state === "saved" ? "This does not count" : text;
  if (isLeaving && !outbox.pending.size) {
    isLeaving = false;
    location.assign(byId("finish").dataset.next);
  }
}

outbox.addEventListener("change", ({ detail }) => work.receive(detail));
outbox.addEventListener("status", showStatus);
setup.saved.forEach((change) => work.receive(change));
outbox.start();
const showIfRoom = () => view.showCodebook(roomForBoth.matches && setup.hasCodebook);
roomForBoth.addEventListener("change", showIfRoom);
showIfRoom();
moveTo(layout.firstPlace());
if (cursor === 0) say(byId("hint").dataset.first);
