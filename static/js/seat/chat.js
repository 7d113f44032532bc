// The round: its panes, the box, and the countdown.
import { showTimeLeft } from "../countdown.js";
import { Composer } from "./composer.js";
import { Pane } from "./pane.js";

const NOTE_MS = 4_000;
const PAUSED = "The organiser has paused the round. Your time is kept.";

export const isChatting = ({ step }) => step === "chat" || step === "paused";

export class Chat {
  #deadline = 0;
  #noteUntil = 0;
  #isPaused = false;

  constructor(root, outbox) {
    Object.assign(this, { root, outbox });
    const wholeMessages = "wholeMessages" in root.dataset;
    this.panes = [...root.querySelectorAll(".pane")].map((pane) => new Pane(pane, wholeMessages));
    this.composer = new Composer(root, this.panes, {
      isTeletype: !wholeMessages,
      onLine: (pane, state) => {
        outbox.add(pane.conversation, state);
        pane.echo(state);
        root.classList.add("begun");
        root.querySelector(".briefing")?.removeAttribute("open");
      },
      onPaste: () => this.note("Pasting is off here. Please type."),
    });
    root.querySelector("[data-ending]")?.addEventListener("submit", (event) => this.#end(event));
    setInterval(() => this.#tick(), 200);
  }

  /** The socket brings the next step. A page comes back only if the chat may not end yet. */
  async #end(event) {
    event.preventDefault();
    const body = new URLSearchParams({ action: "end" });
    const response = await fetch(location.pathname, { method: "POST", body, redirect: "manual" }).catch(() => null);
    const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
    const refusal = response ? page.querySelector("#scene [role=alert]")?.textContent : "That did not get through. Try again.";
    if (refusal) this.note(refusal);
  }

  /** Frames open conversations in order of round, so the running one is the last for its pane. */
  open({ conversation, side, remaining, seq, lines, rows }) {
    const pane = this.panes.find((pane) => pane.side === side) ?? this.panes[0];
    if (pane.conversation !== conversation) this.root.classList.remove("begun");
    if (seq) this.root.classList.add("begun");
    pane.load(conversation, rows, lines.find(({ mine, ended }) => mine && !ended)?.text);
    for (const state of this.outbox.resume(conversation, seq, pane.draft)) pane.echo(state);
    this.setClock({ conversation, remaining });
  }

  addKey({ conversation, key }) {
    const pane = this.#paneOf(conversation);
    const finished = pane?.addKey(key);
    if (finished) this.#announce(pane, finished);
  }

  addMessage({ conversation, text }) {
    const pane = this.#paneOf(conversation);
    pane?.addMessage(false, text);
    if (pane) this.#announce(pane, text);
  }

  /** Screen readers get whole lines: single keys would be noise. */
  #announce(pane, line) {
    const announcement = document.createElement("p");
    announcement.textContent = `${pane.element.ariaLabel}: ${line}`;
    this.root.querySelector("[role=log]").append(announcement);
    setTimeout(() => announcement.remove(), 10_000);
  }

  setClock({ conversation, remaining }) {
    if (this.#paneOf(conversation)) this.#deadline = performance.now() + remaining;
  }

  show({ step, round }) {
    this.root.hidden = !isChatting({ step });
    this.#isPaused = step === "paused";
    if (!this.root.hidden) {
      this.root.querySelector("h1").textContent = `${this.root.dataset.unit} ${round}`;
      this.composer.resync();
    }
    this.#tick();
  }

  note(text) {
    this.root.querySelector(".note").textContent = text;
    this.#noteUntil = performance.now() + NOTE_MS;
  }

  #paneOf(conversation) {
    return this.panes.find((pane) => pane.conversation === conversation);
  }

  #tick() {
    const now = performance.now();
    const hasTime = now < this.#deadline;
    this.composer.enabled = hasTime && !this.root.hidden;
    const countdown = this.root.querySelector(".countdown");
    if (this.#isPaused) countdown.textContent = "Paused";
    else showTimeLeft(countdown, this.#deadline);
    const note = this.root.querySelector(".note");
    const text = hasTime ? "" : this.#isPaused ? PAUSED : "The chat is over.";
    if (now > this.#noteUntil && note.textContent !== text) note.textContent = text;
  }
}
