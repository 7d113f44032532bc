// Putting back, on the next page, what was carried over from the last.
import { fields, isWork, keyOf, savedValueOf, setValue, valueOf } from "./fields.js";

function notice(text) {
  return Object.assign(document.createElement("p"), { className: "notice unsaved", role: "status", textContent: text });
}

/** Returns the fields that it filled, and the drafts that have no place on this page. */
function putBack(drafts, files) {
  const byKey = new Map(fields().map((field) => [keyOf(field), field]));
  const [filled, placeless] = [[], []];
  for (const draft of drafts) {
    const field = byKey.get(draft.key);
    if (field && valueOf(field) === draft.value) continue;
    // If what is saved has changed, the button was meant to change it.
    const fits = field && [null, savedValueOf(field)].includes(draft.saved);
    if (fits && !field.files) setValue(field, draft.value);
    else if (fits && files.has(draft.key)) field.files = files.get(draft.key);
    else {
      placeless.push(draft);
      continue;
    }
    filled.push(field);
  }
  return { filled, placeless };
}

function markAsUnsaved(field) {
  field.closest("details")?.setAttribute("open", "");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  if (!isWork(field) || field.form.querySelector(".unsaved")) return;
  field.form.append(notice("What you entered here is kept, but is not saved yet."));
}

function show({ label, value }) {
  const box = Object.assign(document.createElement("textarea"), { value, readOnly: true, dir: "auto" });
  const caption = document.createElement("label");
  caption.append(`Not saved: what you entered under “${label}”. Copy it if you still need it.`, box);
  const shown = notice("");
  shown.append(caption);
  document.getElementById("offline").after(shown);
}

export function restore({ path, drafts }, files) {
  // A refusal may come as a message above an empty form, or as a request to log in again.
  const isRefused = document.querySelector("main > .notice.error[role=alert]:not([hidden]), [autocomplete=current-password]");
  // What was sent is saved if only a further step was refused, such as a void pairing's replay.
  const isLost = isRefused && !document.querySelector("main > .notice.success");
  const wanted = drafts.filter(({ isSent }) => !isSent || isLost);
  const { filled, placeless } = path === location.pathname ? putBack(wanted, files) : { filled: [], placeless: wanted };
  filled.forEach(markAsUnsaved);
  placeless.filter((draft) => draft.isWorthShowing && draft.value).forEach(show);
}
