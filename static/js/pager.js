// Shows a box's children a page at a time if they do not all fit, and turns the pages by itself.

const PAGE_MS = 12_000;

export class Pager {
  #items = [];
  #pages = [[]];
  #page = 0;
  #timer = null;

  /** `arrange` is told how many items are to be laid out, before they are measured. */
  constructor(box, controls, arrange = () => {}) {
    Object.assign(this, { box, controls, arrange });
    for (const button of controls.querySelectorAll("[data-turn]")) {
      button.addEventListener("click", () => this.#show(this.#page + Number(button.dataset.turn)));
    }
    this.hold = controls.querySelector("input");
    new ResizeObserver(() => this.setItems(this.#items)).observe(box);
  }

  /** Any other child is hidden. */
  setItems(items) {
    this.#items = items;
    this.arrange(items.length);
    this.controls.hidden = true;
    this.#pages = this.#fill();
    if (this.#pages.length > 1) {
      // The controls may take some of the room.
      this.controls.hidden = false;
      this.#pages = this.#fill();
    }
    this.#show(Math.min(this.#page, this.#pages.length - 1));
  }

  #fill() {
    const pages = [[]];
    this.#unhideOnly([]);
    for (const item of this.#items) {
      item.hidden = false;
      if (pages.at(-1).length && this.box.scrollHeight > this.box.clientHeight + 1) {
        this.#unhideOnly([item]);
        pages.push([]);
      }
      pages.at(-1).push(item);
    }
    return pages;
  }

  #unhideOnly(items) {
    for (const child of this.box.children) child.hidden = !items.includes(child);
  }

  #show(page) {
    const count = this.#pages.length;
    this.#page = (page + count) % count;
    this.#unhideOnly(this.#pages[this.#page]);
    this.controls.querySelector("output").textContent = `Page ${this.#page + 1} of ${count}`;
    clearTimeout(this.#timer);
    if (count > 1 && this.box.isConnected) this.#timer = setTimeout(() => this.#show(this.#page + !this.hold.checked), PAGE_MS);
  }
}
