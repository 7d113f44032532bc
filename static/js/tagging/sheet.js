// One dialogue's tags and notes as this page knows them, and the means to change them.
import { cellOf, isNewer } from "./outbox.js";

export class Sheet {
  #cells = new Map();
  #history = [];

  // `send` takes each change made here. `onChange` hears of every change, from anywhere.
  constructor(dialogue, stampAfter, send, onChange) {
    Object.assign(this, { dialogue, stampAfter, send, onChange });
  }

  get(field, line = 0) {
    return this.#held(field, line)?.value ?? "";
  }

  set(field, line, value) {
    const stamp = this.stampAfter(this.#held(field, line));
    const change = { dialogue: this.dialogue, field, line, value, stamp };
    this.receive(change);
    this.send(change);
  }

  receive(change) {
    if (change.dialogue !== this.dialogue) return;
    if (!isNewer(change, this.#cells.get(cellOf(change)))) return;
    this.#cells.set(cellOf(change), change);
    this.onChange(change);
  }

  tag(line, value) {
    this.#history.push([line, this.get("tag", line)]);
    this.set("tag", line, value);
  }

  // Returns the line that was put back, if there was anything to undo.
  undo() {
    const [line, value] = this.#history.pop() ?? [];
    if (line) this.set("tag", line, value);
    return line;
  }

  // The first line without an answer, from the one that was tagged last.
  placeToResume(lines) {
    let latest = { line: 1, stamp: -1 };
    for (const cell of this.#cells.values()) {
      if (cell.field === "tag" && cell.stamp >= latest.stamp) latest = cell;
    }
    let line = latest.line;
    while (line <= lines && this.get("tag", line)) line += 1;
    return line;
  }

  #held(field, line) {
    return this.#cells.get(cellOf({ dialogue: this.dialogue, field, line }));
  }
}
