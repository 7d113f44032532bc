// Scoring by keyboard: 0, 1 or 2 scores the answer in focus and moves on. Each is saved at once.

const form = document.getElementById("sheet");
const answers = [...form.querySelectorAll("fieldset")];
const chosen = (answer) => answer.querySelector(":checked");
let saving = Promise.resolve();
let isLeaving = false;

function focus(answer) {
  (chosen(answer) ?? answer.querySelector("input")).focus();
}

function save({ name, value }) {
  const body = new URLSearchParams({ [name]: value, stay: "" });
  // One after another, or a score that was corrected might overtake its correction.
  saving = saving.then(async () => {
    const response = await fetch(location.pathname, { method: "POST", body, keepalive: true }).catch(() => null);
    if (response?.status === 409) location.reload();
    document.getElementById("unsaved").hidden = Boolean(response?.ok);
    return response?.ok;
  });
}

async function moveOnFrom(answer) {
  const next = answers[answers.indexOf(answer) + 1] ?? answers.find((one) => !chosen(one));
  if (next) return focus(next);
  isLeaving = true;
  // With the server away, leaving would lose what is on the page.
  if (await saving) form.submit();
  else isLeaving = false;
}

form.addEventListener("change", ({ target }) => save(target));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || isLeaving) return;
  const answer = answers.find((one) => one.contains(document.activeElement));
  if (!answer) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const choice = [...answer.querySelectorAll("input")].find(({ value }) => value === event.key);
  if (!step && !choice) return;
  event.preventDefault();
  if (step) return focus(answers[answers.indexOf(answer) + step] ?? answer);
  choice.checked = true;
  save(choice);
  moveOnFrom(answer);
});

if (answers.length) focus(answers.find((one) => !chosen(one)) ?? answers[0]);
