// A unit's questions together: which are asked, which one the keys answer, and when all are done.

import { byId } from "./dom.js";
import { questionIn } from "./questions.js";

const isTouch = matchMedia("(pointer: coarse)");

export class Form {
  #isCorrection = false;

  // `onEdit` hears of every entry, `onConfirm` of each confirmed question and whether it was the last.
  constructor({ onEdit, onConfirm }) {
    Object.assign(this, { onEdit, onConfirm });
    this.questions = [...document.querySelectorAll(".question")].map((box) => questionIn(box, this));
    for (const question of this.questions) question.box.addEventListener("focusin", () => this.#activate(question));
  }

  get asked() {
    return this.questions.filter(({ box }) => !box.hidden);
  }

  get values() {
    return Object.fromEntries(this.questions.map(({ code, value }) => [code, value]));
  }

  get answers() {
    return Object.fromEntries(this.asked.map(({ code, answer }) => [code, answer]).filter(([, answer]) => answer !== undefined));
  }

  get isValid() {
    return !this.asked.some(({ problem }) => problem);
  }

  // Pairs of a question and its answer, in the codebook's order.
  match(answers) {
    const given = new Map(Object.entries(answers ?? {}));
    return this.questions.map((question) => [question, given.get(question.code)]);
  }

  describe(answers) {
    const given = this.match(answers).filter(([, answer]) => answer !== undefined);
    return given.map(([question, answer]) => question.describe(answer)).join(" · ") || "Left open";
  }

  differsFrom(answers) {
    const plain = (some) => JSON.stringify(this.match(some).map(([, answer]) => [answer].flat().sort()));
    return plain(answers) !== plain(this.answers);
  }

  load(values, isCorrection) {
    this.#isCorrection = isCorrection;
    for (const [question, value] of this.match(values)) question.load(value);
    this.#applyConditions();
    this.#activate(this.questions[0]);
  }

  lock(isLocked) {
    this.isLocked = isLocked;
    for (const { box } of this.questions) box.disabled = isLocked;
  }

  changed(question) {
    this.#applyConditions();
    this.#activate(question);
    this.onEdit();
  }

  confirm(question) {
    if (question.problem) return this.#pointOut(question);
    question.isPassed = true;
    const { asked } = this;
    const later = asked.slice(asked.indexOf(question) + 1);
    const next =
      later.find(({ isSingle, answer }) => this.#isCorrection || !isSingle || answer === undefined) ??
      asked.find(({ problem, answer, isPassed }) => problem || (answer === undefined && !isPassed && !this.#isCorrection));
    if (next) this.#goTo(next);
    this.onConfirm(!next);
  }

  // Whether the answers can be sent. If not, the first question in the way says why.
  check() {
    const faulty = this.asked.find(({ problem }) => problem);
    if (faulty) this.#pointOut(faulty);
    return !faulty;
  }

  step(by) {
    const next = this.asked[this.asked.indexOf(this.active) + by];
    if (next) this.#goTo(next);
  }

  focus() {
    const { box, field } = this.active;
    if (!this.isLocked && box.querySelector("button:focus")) return; // someone who goes by Tab stays put
    // On a phone, a focused field would cover the text with a keyboard.
    const target = field && !isTouch.matches ? field : this.questions.length > 1 && box;
    (target && !this.isLocked ? target : byId("reading")).focus({ preventScroll: true });
  }

  #pointOut(question) {
    question.complain(question.problem);
    this.#goTo(question);
  }

  #goTo(question) {
    this.#activate(question);
    this.focus();
    question.box.scrollIntoView({ block: "nearest" });
  }

  #activate(question) {
    this.active = question;
    for (const other of this.questions) other.box.classList.toggle("active", other === question);
  }

  #applyConditions() {
    const chosen = new Map();
    for (const { box, code, conditions, answer } of this.questions) {
      box.hidden = !conditions.every(([earlier, codes]) => chosen.get(earlier)?.some((one) => codes.includes(one)));
      if (!box.hidden) chosen.set(code, [answer].flat());
    }
  }
}
