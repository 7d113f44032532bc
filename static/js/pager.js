// Shows a box's children a page at a time if they do not all fit, and turns the pages by itself.
// Boxes that stand side by side turn together, and a shorter one stays on its last page.

function unhideOnly(box, items) {
  for (const child of box.children) child.hidden = !items.includes(child);
}

export class Pager {
  #items = [];
  #pagesOfBoxes = [];
  #page = 0;
  #timer = null;

  /** `arrange` is told how many items are to be laid out, before they are measured. */
  constructor(boxes, controls, { arrange = () => {}, pageMs = 12_000 } = {}) {
    Object.assign(this, { boxes, controls, arrange, pageMs });
    for (const button of controls.querySelectorAll("[data-turn]")) {
      button.addEventListener("click", () => this.#show(this.#page + Number(button.dataset.turn)));
    }
    this.hold = controls.querySelector("input");
    const observer = new ResizeObserver(() => this.setItems(this.#items));
    for (const box of boxes) observer.observe(box);
  }

  get #count() {
    return Math.max(...this.#pagesOfBoxes.map((pages) => pages.length));
  }

  /** Any other child is hidden. */
  setItems(items) {
    this.#items = items;
    this.arrange(items.length);
    this.controls.hidden = true;
    this.#pagesOfBoxes = this.boxes.map((box) => this.#fill(box));
    if (this.#count > 1) {
      // The controls may take some of the room.
      this.controls.hidden = false;
      this.#pagesOfBoxes = this.boxes.map((box) => this.#fill(box));
    }
    this.#show(Math.min(this.#page, this.#count - 1));
  }

  #fill(box) {
    const pages = [[]];
    unhideOnly(box, []);
    for (const item of this.#items.filter((item) => item.parentNode === box)) {
      item.hidden = false;
      if (pages.at(-1).length && box.scrollHeight > box.clientHeight + 1) {
        unhideOnly(box, [item]);
        pages.push([]);
      }
      pages.at(-1).push(item);
    }
    return pages;
  }

  #show(page) {
    const count = this.#count;
    this.#page = (page + count) % count;
    this.#pagesOfBoxes.forEach((pages, index) => unhideOnly(this.boxes[index], pages[this.#page] ?? pages.at(-1)));
    this.controls.querySelector("output").textContent = `Page ${this.#page + 1} of ${count}`;
    clearTimeout(this.#timer);
    if (count > 1 && this.controls.isConnected) this.#timer = setTimeout(() => this.#show(this.#page + !this.hold.checked), this.pageMs);
  }
}
