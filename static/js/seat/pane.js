// One conversation on the screen.

const NEAR_THE_END_PX = 60;

export class Pane {
  #paper;
  #unfinished = new Map();
  #isFollowing = true;

  /** This seat's own unfinished line. */
  draft = "";

  constructor(element, wholeMessages) {
    Object.assign(this, { element, wholeMessages });
    this.side = element.dataset.side;
    this.conversation = null;
    this.#paper = element.querySelector(".paper");
    this.#paper.addEventListener("scroll", () => {
      const { scrollHeight, scrollTop, clientHeight } = this.#paper;
      this.#isFollowing = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
    });
    new ResizeObserver(() => this.#follow()).observe(this.#paper);
  }

  load(conversation, lines) {
    this.conversation = conversation;
    this.#paper.replaceChildren();
    this.#unfinished.clear();
    this.draft = lines.find(({ mine, ended }) => mine && !ended)?.text ?? "";
    for (const { mine, text, ended } of lines) {
      if (ended || !this.wholeMessages) this.#write(mine, text);
      if (ended) this.#end(mine);
    }
    this.#isFollowing = true;
    this.#follow();
  }

  /** Takes this seat's own line as it now stands, or null when it has been ended. */
  echo(line) {
    if (!this.wholeMessages) {
      if (line === null) this.#end(true);
      else this.#write(true, line);
    } else if (line === null && this.draft.trim()) this.addMessage(true, this.draft);
    this.draft = line ?? "";
    this.#isFollowing = true;
    this.#follow();
  }

  addMessage(mine, text) {
    this.#write(mine, text);
    this.#end(mine);
    this.#follow();
  }

  /** Takes one key, by default the other party's. Returns the line if the key ended it. */
  strike(key, mine = false) {
    const text = this.#textOf(mine);
    if (key === "Return") this.#end(mine);
    else this.#write(mine, key === "BackSpace" ? [...text].slice(0, -1).join("") : text + key);
    this.#follow();
    return key === "Return" ? text : null;
  }

  #textOf(mine) {
    return this.#unfinished.get(mine)?.textContent ?? "";
  }

  #write(mine, text) {
    if (!this.#unfinished.has(mine)) {
      const line = document.createElement("p");
      line.className = `line unfinished ${mine ? "mine" : "theirs"}`;
      line.dir = "auto";
      this.#unfinished.set(mine, this.#paper.appendChild(line));
    }
    this.#unfinished.get(mine).textContent = text;
  }

  #end(mine) {
    this.#write(mine, this.#textOf(mine));
    this.#unfinished.get(mine).classList.remove("unfinished");
    this.#unfinished.delete(mine);
  }

  #follow() {
    if (this.#isFollowing) this.#paper.scrollTop = this.#paper.scrollHeight;
  }
}
