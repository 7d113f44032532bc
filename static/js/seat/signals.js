// What a person tells the server without leaving the page: a call for help, or that they are here.

const CONFIRMATION_MS = 10_000;

async function signal(action) {
  const body = new URLSearchParams({ action });
  const response = await fetch(location.pathname, { method: "POST", body, redirect: "manual" }).catch(() => null);
  return response?.type === "opaqueredirect";
}

document.addEventListener("submit", async (event) => {
  if (!("quiet" in event.target.dataset)) return;
  event.preventDefault();
  document.querySelector(".chat:not([hidden]) textarea")?.focus();
  const wasHeard = await signal(event.submitter.value);
  const confirmation = event.target.querySelector("[role=status]");
  if (!confirmation) return;
  confirmation.textContent = wasHeard ? "The organiser has been called." : "That did not get through. Raise your hand.";
  setTimeout(() => (confirmation.textContent = ""), CONFIRMATION_MS);
});

const pageWarning = document.querySelector("[data-warning=page]");

// Someone who is writing their verdict is plainly still there.
document.addEventListener("input", () => {
  if (pageWarning && !pageWarning.hidden) signal("stay");
});

export function showWarning({ step, warned }) {
  for (const notice of document.querySelectorAll("[data-warning]")) {
    notice.hidden = !warned || (notice.dataset.warning === "chat") !== (step === "chat");
  }
}
