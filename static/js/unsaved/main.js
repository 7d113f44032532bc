// Nothing that was typed or chosen is dropped without a word.
//
// A button sends only its own form. What the page's other forms hold is carried over to the next
// page, and put back there. Leaving in any other way asks first.
//
// data-nothing-to-save   on a form whose choices matter only when it is sent
// data-saved-by="name"   on a field that only one of its form's buttons saves
import { draftOf, isTick, keyOf, labelOf, unsavedFields, unsavedWork } from "./fields.js";
import { keepFiles, takeFiles } from "./files.js";
import { restore } from "./restore.js";

const CARRIED = "parlour-unsaved";

/** False if the browser has no room. */
function carry(drafts, files = null) {
  try {
    sessionStorage.setItem(CARRIED, JSON.stringify({ path: location.pathname, drafts, files }));
    return true;
  } catch {
    return false;
  }
}

let mayLeave = false;
let isResending = false;

// A form that waited for files to be stored has already asked its questions.
addEventListener("submit", (event) => isResending && event.stopImmediatePropagation(), { capture: true });

addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.getAttribute("target") || !form.closest("main")) return;
  const isSent = (field) => field.form === form && [undefined, submitter?.name].includes(field.dataset.savedBy);
  const behind = unsavedWork().filter((field) => !isSent(field));
  // A page's next step acts on what is saved.
  const named = behind.find((field) => !isTick(field)) ?? behind[0];
  if (named && form.matches(".next") && !confirm(`You have not saved “${labelOf(named)}”. Go on without it?`)) {
    return event.preventDefault();
  }
  const carried = unsavedFields().filter((field) => field.type !== "password" && !(field.files && isSent(field)));
  const drafts = carried.map((field) => draftOf(field, isSent(field)));
  const withFiles = carried.filter((field) => field.files?.length);
  const isAllCarried = !behind.some((field) => field.type === "password");
  mayLeave = (carry(drafts) || !behind.length) && isAllCarried;
  if (!withFiles.length) return;

  event.preventDefault();
  const files = await keepFiles(withFiles.map((field) => [keyOf(field), [...field.files]]));
  mayLeave &&= Boolean(files) && carry(drafts, files);
  isResending = true;
  form.requestSubmit(submitter);
  isResending = false;
});

// Some pages reload themselves, as when a job has ended.
document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (!detail.xhr.getResponseHeader("HX-Refresh")) return;
  const unsaved = unsavedFields();
  const isStorable = (field) => field.type !== "password" && !field.files;
  mayLeave = carry(unsaved.filter(isStorable).map((field) => draftOf(field))) && unsaved.every(isStorable);
});

addEventListener("beforeunload", (event) => {
  if (!mayLeave && unsavedWork().length) event.preventDefault();
});
// The answer to a form may be a download, after which the page stays.
for (const type of ["input", "pageshow"]) addEventListener(type, () => (mayLeave = false));

// A box with a limit would keep the start of a longer paste, and say nothing.
document.addEventListener("paste", (event) => {
  const field = event.target;
  if (!(field.maxLength > 0)) return;
  field.parentElement.querySelector(".too-long")?.remove();
  const pasted = event.clipboardData.getData("text").replaceAll("\r\n", "\n").trimEnd();
  if (field.value.length - (field.selectionEnd - field.selectionStart) + pasted.length <= field.maxLength) return;
  event.preventDefault();
  const text = `That is too long to paste: there is room for ${field.maxLength.toLocaleString("en-GB")} characters.`;
  field.after(Object.assign(document.createElement("p"), { className: "problem too-long", role: "alert", textContent: text }));
});

const carried = JSON.parse(sessionStorage.getItem(CARRIED));
sessionStorage.removeItem(CARRIED);
if (carried) restore(carried, carried.files ? await takeFiles(carried.files) : new Map());
