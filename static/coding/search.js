// Finds one category among many by its name, code or parent.

import { write } from "./dom.js";

const UNDECOMPOSED = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", ς: "σ" };

const fold = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[øłđıßς]/g, (letter) => UNDECOMPOSED[letter]);

export class Search {
  highlighted = null;

  constructor(box, choices) {
    this.field = box.querySelector("input");
    this.list = box.querySelector(".list");
    this.status = box.querySelector("[role=status]");
    this.entries = choices.map((choice) => {
      const [code, name, parent] = [choice.value, choice.dataset.name, choice.parentNode.dataset.parent].map(fold);
      return { choice, code, name, all: `${name} ${code} ${parent}` };
    });
    this.field.oninput = () => this.#filter();
  }

  get isInUse() {
    return Boolean(this.highlighted || this.field.value.trim());
  }

  reset(summary) {
    this.summary = summary;
    this.field.value = "";
    this.#filter();
  }

  step(by) {
    const found = this.entries.map(({ choice }) => choice).filter(({ hidden }) => !hidden);
    this.#highlight(found[Math.min(found.indexOf(this.highlighted) + by, found.length - 1)]);
  }

  #filter() {
    const query = fold(this.field.value).trim();
    const words = query.split(/\s+/);
    for (const { choice, all } of this.entries) choice.hidden = !words.every((word) => all.includes(word));
    for (const group of this.list.children) group.hidden = !group.querySelector(".choice:not([hidden])");
    const found = query ? this.entries.filter(({ choice }) => !choice.hidden) : [];
    // The list keeps the codebook's order, and the closest match is the one that Enter takes.
    const closeness = [
      ({ code, name }) => code === query || name === query,
      ({ code, name }) => code.startsWith(query) || name.startsWith(query),
      ({ name }) => words.every((word) => ` ${name}`.includes(` ${word}`)),
      () => true,
    ];
    this.#highlight(closeness.map((test) => found.find(test)).find(Boolean)?.choice);
    write(this.status, query ? `${found.length || "None"} of ${this.entries.length} found` : this.summary);
  }

  #highlight(choice) {
    this.highlighted?.classList.remove("highlighted");
    this.highlighted = choice;
    choice?.classList.add("highlighted");
    this.field.setAttribute("aria-activedescendant", choice?.id ?? "");
    choice?.scrollIntoView({ block: "nearest" });
  }
}
