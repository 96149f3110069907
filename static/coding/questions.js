// The kinds of question. `value` is what has been entered, and `answer` what would be sent.

import { write } from "./dom.js";
import { Search } from "./search.js";

const MAX_TEXT_LENGTH = 20000;
const MAX_NUMBER = 1e15;

function mark(button, isChosen) {
  button.setAttribute(button.tabIndex < 0 ? "aria-selected" : "aria-pressed", button.classList.toggle("chosen", isChosen));
}

class Question {
  value;
  isPassed = false; // the coder has confirmed it, perhaps empty

  constructor(box, form) {
    Object.assign(this, { box, form, code: box.dataset.code, isRequired: "required" in box.dataset });
    this.prompt = box.querySelector("legend span").textContent;
    this.field = box.querySelector("input, textarea");
    this.conditions = Object.entries(JSON.parse(box.querySelector("script").textContent));
  }

  get answer() {
    return this.value;
  }

  get problem() {
    return this.answer === undefined ? this.isRequired && "This question needs an answer." : this.fault;
  }

  complain(problem) {
    write(this.box.querySelector(".problem"), problem || "");
    this.field?.setAttribute("aria-invalid", Boolean(problem));
  }

  load(value) {
    this.value = value;
    this.isPassed = false;
    this.complain();
  }

  enter(value) {
    this.value = value;
    this.complain();
    this.form.changed(this);
  }

  confirm() {
    this.form.confirm(this);
  }

  describe(answer) {
    return String(answer);
  }
}

class Text extends Question {
  constructor(box, form) {
    super(box, form);
    this.field.oninput = () => this.enter(this.field.value);
  }

  get answer() {
    return this.field.value.trim() || undefined;
  }

  get fault() {
    return this.answer.length > MAX_TEXT_LENGTH && "Shorten this to 20,000 characters.";
  }

  load(value) {
    super.load(value);
    this.field.value = value ?? "";
  }
}

class Quantity extends Text {
  // With full-width, Arabic and Persian digits as 0 to 9.
  get #typed() {
    return super.answer?.normalize("NFKC").replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt() % 16).replace("−", "-");
  }

  get answer() {
    const plain = this.#typed?.replace(/[,٫]/, ".");
    return plain && (/^[-+]?[\d.]+(e-\d+)?$/.test(plain) ? Number(plain) : NaN);
  }

  get fault() {
    const typed = this.#typed;
    const { min = -MAX_NUMBER, max = MAX_NUMBER } = this.box.dataset;
    const fits = (number) => number >= Number(min) && number <= Number(max);
    const whole = typed.replace(",", "");
    if (/^-?[1-9]\d{0,2},\d{3}$/.test(typed) && fits(Number(whole))) return `Write ${whole} or ${typed.replace(",", ".")}.`;
    return !fits(this.answer) && `Write ${this.box.querySelector(".range").textContent}.`;
  }
}

class Categories extends Question {
  constructor(box, form) {
    super(box, form);
    this.isSingle = box.dataset.type !== "multi";
    this.choices = [...box.querySelectorAll(".choice")];
    this.names = new Map(this.choices.map(({ value, dataset }) => [value, dataset.name]));
    this.search = this.field && new Search(box, this.choices);
    this.none = box.querySelector(".none");
    box.onclick = ({ target, detail: clicks }) => {
      const button = target.closest("button");
      // The second half of a double click would label a unit that nobody has read.
      if (!button || clicks > 1) return;
      if (button.matches(".choice")) return this.#choose(button.value);
      this.enter(button === this.none ? [] : undefined);
      this.confirm();
    };
  }

  get #chosen() {
    return [this.value ?? []].flat();
  }

  #choose(code) {
    const ticked = [...this.names.keys()].filter((other) => this.#chosen.includes(other) !== (other === code));
    this.enter(this.isSingle ? code : ticked.length ? ticked : undefined);
    if (this.isSingle) this.confirm();
    else if (!this.field?.matches(":focus")) this.form.focus();
  }

  #show() {
    const chosen = this.#chosen;
    for (const choice of this.choices) mark(choice, chosen.includes(choice.value));
    if (this.none) mark(this.none, this.value?.length === 0);
    this.search?.reset(chosen.length ? `Chosen: ${this.describe(this.value)}` : "");
  }

  load(value) {
    super.load(value);
    this.#show();
  }

  enter(value) {
    super.enter(value);
    this.#show();
  }

  confirm() {
    if (this.search?.isInUse) this.search.highlighted?.click();
    else super.confirm();
  }

  describe(answer) {
    return [answer].flat().map((code) => this.names.get(code) ?? code).join(", ") || "None of these";
  }

  markRight(answer) {
    for (const choice of this.choices) choice.classList.toggle("right", [answer].flat().includes(choice.value));
  }
}

export const questionIn = (box, form) => new ({ number: Quantity, text: Text }[box.dataset.type] ?? Categories)(box, form);
