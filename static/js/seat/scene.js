// Everything but the chat is written by the server. This fetches it when the step changes.
import { isChatting } from "./chat.js";
import { offerFocus } from "./focus.js";
import { recall, remember } from "./storage.js";

const RETRY_MS = 1_500;
const AWAITING_MS = 2_000;
const PATIENCE_MS = 30_000;

let wanted = null;
let isSending = false;

const scene = () => document.getElementById("scene");
const nameOf = ({ step, round }) => `${step} ${round ?? ""}`;

/** A new name, role or rules change the whole page. No reload interrupts a chat, though. */
function isOutdated(state) {
  const version = Number(document.querySelector("[data-page-version]").dataset.pageVersion);
  return state.page_version > version && !(scene().hidden && isChatting(state));
}

export function showScene(state) {
  if (isOutdated(state)) return location.replace(location.pathname);
  wanted = state;
  // It is only hidden during a round, so a half-written verdict is still there afterwards.
  scene().hidden = isChatting(state);
  if (!scene().hidden && !isSending && nameOf(scene().dataset) !== nameOf(state)) fetchScene(state);
  else setTitle();
}

/** Null if the server sent none. */
async function askForScene(query = {}, options = {}) {
  const page = await fetch(`${location.pathname}?${new URLSearchParams({ scene: "", ...query })}`, options)
    .then((response) => response.text())
    .catch(() => "");
  return new DOMParser().parseFromString(page, "text/html").getElementById("scene");
}

const headingOf = (root) => root.querySelector("h1").textContent;
const controlsOf = (root) => [...root.querySelectorAll("a, button, summary, .paper")];

/** A new step is read from its top. In the same one, the reader keeps their place. */
function replaceScene(fresh) {
  const shown = scene();
  const isNew = nameOf(fresh.dataset) !== nameOf(shown.dataset) || headingOf(fresh) !== headingOf(shown);
  const focused = controlsOf(shown).indexOf(document.activeElement);
  const scrolled = [...shown.querySelectorAll(".paper")].map((paper) => paper.scrollTop);
  // The socket says when a chat begins.
  fresh.hidden = shown.hidden;
  shown.replaceWith(fresh);
  restoreDraft();
  setTitle();
  if (isNew) {
    offerFocus(fresh.querySelector("h1"));
    scrollTo(0, 0);
  } else {
    fresh.querySelectorAll(".paper").forEach((paper, index) => (paper.scrollTop = scrolled[index] ?? 0));
    controlsOf(fresh)[focused]?.focus({ preventScroll: true });
  }
}

function showFirstMistake() {
  const field = scene().querySelector("[aria-invalid=true]");
  field?.focus({ preventScroll: true });
  (field ?? scene().querySelector("[role=alert]"))?.scrollIntoView({ block: "center" });
}

/** With what an awaiting scene has `seen`, the server answers only if there is news. */
async function fetchScene(state, seen) {
  const shown = scene();
  const fresh = await askForScene(seen && { seen });
  if (state !== wanted || shown !== scene()) return;
  if (!fresh) return seen || setTimeout(() => state === wanted && fetchScene(state), RETRY_MS);
  const isNew = nameOf(fresh.dataset) !== nameOf(shown.dataset);
  if (isNew || seen || fresh.textContent !== shown.textContent) replaceScene(fresh);
}

// A scene's form is sent without leaving the page, so the socket stays, and a failure loses nothing.
addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || !form.matches("#scene form[method=post]:not([action])")) return;
  event.preventDefault();
  if (isSending) return;
  const body = new URLSearchParams(new FormData(form));
  if (submitter?.name) body.set(submitter.name, submitter.value);
  // One showing of this page lasts for many games. Each of its steps can safely be sent twice.
  body.delete("page_showing");
  const stateBefore = wanted;
  isSending = form.ariaBusy = true;
  form.querySelector(".unsent")?.remove();
  const fresh = await askForScene({}, { method: "POST", body, signal: AbortSignal.timeout?.(PATIENCE_MS) });
  isSending = form.ariaBusy = false;
  if (fresh) {
    replaceScene(fresh);
    showFirstMistake();
  } else {
    form.append(document.getElementById("unsent").content.cloneNode(true));
    form.querySelector(".unsent").scrollIntoView({ block: "nearest" });
  }
  if (wanted !== stateBefore) showScene(wanted);
});

// A debrief changes when others give their verdicts or a class votes, of which the socket says nothing.
async function awaitNews() {
  const seen = scene().querySelector("[data-awaiting]")?.dataset.awaiting;
  if (wanted && seen && !scene().hidden && !document.hidden) await fetchScene(wanted, seen);
  setTimeout(awaitNews, AWAITING_MS);
}

setTimeout(awaitNews, AWAITING_MS);

const beginnings = new WeakMap();

function showElapsed() {
  for (const element of scene().querySelectorAll("[data-elapsed]")) {
    if (!beginnings.has(element)) beginnings.set(element, performance.now() - Number(element.dataset.elapsed));
    const seconds = Math.max(0, Math.floor((performance.now() - beginnings.get(element)) / 1000));
    element.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }
}

showElapsed();
setInterval(showElapsed, 250);

function setTitle() {
  const heading = scene().hidden ? "Your chat has begun" : headingOf(scene());
  document.title = `${heading} · Parlour`;
}

/** A verdict, ballot or questionnaire that is half filled in survives a reload. */
function restoreDraft() {
  const form = scene().querySelector("form:not([action])");
  const draft = recall("draft");
  if (draft?.scene !== nameOf(scene().dataset)) remember("draft", null);
  else if (form && !form.querySelector(".errorlist")) {
    for (const field of form.querySelectorAll("input:not([type=hidden]), select, textarea")) {
      const values = draft.fields.filter(([name]) => name === field.name).map(([, value]) => value);
      if (field.matches("[type=radio], [type=checkbox]")) field.checked = values.includes(field.value);
      else if (values.length) field.value = values[0];
    }
  }
  markSharedRanks();
}

/** Arrow keys step through every rank on the way, so choosing one must not take it from another. */
function markSharedRanks() {
  const ranks = [...scene().querySelectorAll(".ballot select")];
  for (const rank of ranks) {
    const isShared = rank.value && ranks.some((other) => other !== rank && other.value === rank.value);
    rank.setCustomValidity(isShared ? `Two conversations have rank ${rank.value}. Change one.` : "");
    rank.ariaInvalid = isShared ? "true" : null;
    rank.closest(".caption").querySelector(".problem").textContent = isShared ? "Another has this rank too." : "";
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.form || !scene().contains(target)) return;
  markSharedRanks();
  remember("draft", { scene: nameOf(scene().dataset), fields: [...new FormData(target.form)] });
});

if (!scene().hidden) restoreDraft();
