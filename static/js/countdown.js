const NEARLY_OVER_SECONDS = 15;

/** `deadline` is on the clock of performance.now(). The server decides when a round really ends. */
export function showTimeLeft(element, deadline) {
  const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  if (element.textContent !== text) element.textContent = text;
  element.classList.toggle("nearly-over", seconds <= NEARLY_OVER_SECONDS);
}
