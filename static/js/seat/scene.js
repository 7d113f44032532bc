// Everything but the chat is written by the server. This fetches it when the step changes.
import { isChatting } from "./chat.js";
import { recall, remember } from "./storage.js";

const RETRY_MS = 1_500;

let wanted = null;

const scene = () => document.getElementById("scene");
const nameOf = ({ step, round }) => `${step} ${round ?? ""}`;

export function showScene(state) {
  wanted = state;
  // It is only hidden during a round, so a half-written verdict is still there afterwards.
  scene().hidden = isChatting(state);
  if (!scene().hidden && nameOf(scene().dataset) !== nameOf(state)) fetchScene(state);
  else setTitle();
}

async function fetchScene(state) {
  const page = await fetch(location.pathname)
    .then((response) => response.text())
    .catch(() => "");
  if (state !== wanted) return;
  const fresh = new DOMParser().parseFromString(page, "text/html").getElementById("scene");
  if (!fresh) return setTimeout(() => state === wanted && fetchScene(state), RETRY_MS);
  scene().replaceWith(fresh);
  restoreDraft();
  setTitle();
  scene().querySelector("h1").focus();
}

function setTitle() {
  const heading = scene().hidden ? "Your chat has begun" : scene().querySelector("h1").textContent;
  document.title = `${heading} · Parlour`;
}

/** A verdict or ballot that is half filled in survives a reload. */
function restoreDraft() {
  const form = scene().querySelector("form:not([action])");
  const draft = recall("draft");
  if (draft?.scene !== nameOf(scene().dataset)) remember("draft", null);
  else for (const [name, value] of draft.fields) if (form?.elements[name]) form.elements[name].value = value;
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
