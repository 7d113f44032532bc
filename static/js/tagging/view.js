// Draws the lines, the cursor and the ending. The cursor's last place is the ending itself.

export const NO_TAG = "NONE";
export const byId = (id) => document.getElementById(id);

const list = byId("lines");
const scroller = byId("scroller");
export const rows = [...list.children];
export const tagButtons = [...document.querySelectorAll("#palette [data-tag]")];
const answered = new Set();
const nameOf = (tag) => (tag === NO_TAG ? "no tag" : tag);
let marked = null;

export const allows = (line, tag) => rows[line - 1]?.dataset.allowed.split(" ").includes(tag);

export function say(text) {
  if (byId("hint").textContent !== text) byId("hint").textContent = text;
}

export function drawLine(line, tag, note) {
  const row = rows[line - 1];
  if (!row) return;
  if (tag) answered.add(line);
  else answered.delete(line);
  row.dataset.tag = tag;
  row.querySelector(".tag").textContent = nameOf(tag);
  row.querySelector(".aside").textContent = [feedback(row, tag), note && `Note: ${note}`].filter(Boolean).join(" ");
}

// Only the practice dialogue has answers.
export function feedback(row, tag) {
  const { answer, why } = row.dataset;
  if (!answer || !tag) return "";
  row.dataset.right = tag === answer;
  return tag === answer ? `✓ Yes. ${why}` : `✗ The answer is ${nameOf(answer)}. ${why}`;
}

export function drawEnding(isFinished, isPractice) {
  const blank = rows.length - answered.size;
  let text = blank
    ? `${blank} line${blank === 1 ? " has" : "s have"} no answer. Finishing counts such lines as no tag.`
    : "Every line has an answer.";
  if (isFinished) text = "You have finished this dialogue. Any change that you make still saves.";
  if (isPractice && !answered.size) text = "Tag each line to see its answer. None of this counts.";
  else if (isPractice) {
    const right = rows.filter(({ dataset }) => dataset.tag === dataset.answer).length;
    text = `You gave the expected answer on ${right} of ${rows.length} lines. None of this counts.`;
  }
  byId("ending-text").textContent = text;
  byId("unfinish").hidden = !isFinished || isPractice;
  byId("count").textContent = `${answered.size} of ${rows.length} lines`;
}

export function drawCursor(line, { scroll = true } = {}) {
  const row = rows[line - 1];
  marked?.classList.remove("current");
  marked?.removeAttribute("aria-selected");
  marked = row ?? byId("ending");
  marked.classList.add("current");
  row?.setAttribute("aria-selected", "true");
  if (row) list.setAttribute("aria-activedescendant", row.id);
  else list.removeAttribute("aria-activedescendant");
  for (const button of tagButtons) button.setAttribute("aria-disabled", !allows(line, button.dataset.tag));
  // A little below the middle, as what came before matters more than what follows.
  if (scroll) scroller.scrollTop = marked.offsetTop - Math.max(0, scroller.clientHeight - marked.offsetHeight) * 0.6;
}

export function showCodebook(isShown = byId("codebook").hidden) {
  byId("codebook").hidden = !isShown;
  byId("toggle-codebook").setAttribute("aria-expanded", isShown);
}
