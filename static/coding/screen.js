// The coding screen. Showing the next unit never waits for the network.

import { newKey } from "./outbox.js";
import { outbox } from "./status.js";
import { Units } from "./units.js";

const KEYS = "1234567890abcdefghijklmnopqrstuvwxyz";
const ASK_AGAIN_MS = 3000; // after a failed request for work
const LOOK_FOR_WORK_MS = 30000; // while the queue is empty
const RENEW_LEASE_MS = 300000; // while someone is reading

const byId = (id) => document.getElementById(id);
const { nextUrl, round } = byId("screen").dataset;
const questions = [...document.querySelectorAll(".question")].map((box) => ({
  box,
  code: box.dataset.code,
  choices: [...box.querySelectorAll(".choice")],
}));
const units = new Units(JSON.parse(byId("history").textContent));

let draft = {}; // the answers so far for the unit on screen
const drafts = new Map(); // of half-answered units, by id, while the coder looks back
let active = 0; // the question that keys answer
let shown = null;
let shownAt = 0;
let queue = null; // the server's last reply
let heardAt = 0;
let activeAt = 0;
let surplus = 0;
let lastAnswer = "";
const uncounted = new Set(); // first answers that the server's progress does not include yet

function showUnit() {
  const unit = units.current;
  if (unit !== shown) {
    shown = unit;
    shownAt = performance.now();
    draft = unit ? (drafts.get(unit.id) ?? { ...unit.answers }) : {};
    active = 0;
    byId("unit-text").textContent = unit?.text ?? "";
    byId("unit-before").textContent = unit?.before ?? "";
    byId("unit-after").textContent = unit?.after ?? "";
    byId("unit-metadata").textContent = Object.entries(unit?.metadata ?? {}).map((pair) => pair.join(": ")).join(" · ");
    byId("reading").scrollTop = 0;
    if (questions.length > 1) byId("answers").scrollTop = 0;
  }
  byId("unit").hidden = !unit;
  byId("message").hidden = Boolean(unit);
  byId("message-title").textContent = queue?.reason ? "Nothing more to code" : "Waiting for more units…";
  byId("message-reason").textContent = queue?.reason ?? "";
}

function showAnswers() {
  for (const [at, { box, code, choices }] of questions.entries()) {
    box.classList.toggle("active", at === active);
    box.disabled = !units.current;
    for (const choice of choices) choice.setAttribute("aria-pressed", draft[code] === choice.value);
  }
  byId("back").disabled = units.index === 0;
  byId("forward").disabled = units.index === units.frontier;
}

function showProgress() {
  if (!queue?.progress) return;
  const done = queue.progress.done + uncounted.size;
  const share = queue.reason ? done : Math.max(queue.progress.share, done);
  Object.assign(byId("progress-bar"), { max: share || 1, value: done });
  const late = surplus ? `, ${surplus} too late to count` : "";
  byId("progress-text").textContent = queue.reason ? `${done} coded${late}` : `${done} of ${share}${late}`;
}

function show() {
  showUnit();
  showAnswers();
  showProgress();
}

const isComplete = () => questions.every(({ code }) => code in draft);

function choose(at, choice) {
  if (!units.current) return;
  const isCorrection = Boolean(units.current.answers);
  draft[questions[at].code] = choice.value;
  drafts.set(units.current.id, draft);
  if (isComplete()) save();
  // A correction is saved at once, but stays on screen while there are later questions.
  if (isCorrection && at < questions.length - 1) focusQuestion(at + 1);
  else if (isComplete()) move(Infinity);
  else focusQuestion(questions.findIndex(({ code }) => !(code in draft)));
  outbox.send();
}

function focusQuestion(at) {
  active = Math.max(0, Math.min(at, questions.length - 1));
  questions[active].box.scrollIntoView({ block: "nearest" });
  showAnswers();
}

function save() {
  const { key: revises, answers: earlier, ...unit } = units.current;
  const seconds = Math.round(performance.now() - shownAt) / 1000;
  const item = { key: newKey(), revises, answers: { ...draft }, seconds, unit, round, at: Date.now() };
  const names = questions.map(({ code, choices }) => choices.find(({ value }) => value === draft[code]).dataset.name);
  lastAnswer = `${earlier ? "Corrected to" : "Your last answer"}: ${names.join(", ")}`;
  byId("last-answer").textContent = lastAnswer;
  if (!earlier) uncounted.add(item.key);
  outbox.put(item);
  units.record(item);
  drafts.delete(unit.id);
}

function move(by) {
  units.move(by);
  const hint = "You answered this. Choose again to correct it.";
  byId("last-answer").textContent = units.current?.answers ? hint : lastAnswer;
  show();
}

function receive(reply) {
  queue = reply;
  heardAt = Date.now();
  const waiting = outbox.items(); // perhaps from another tab, which may also have sent ours
  for (const key of uncounted) if (!waiting.some((item) => item.key === key)) uncounted.delete(key);
  units.refill(reply.assignments.filter(({ id }) => !waiting.some(({ unit }) => unit.id === id)));
  show();
}

async function askForWork() {
  const reply = await outbox.post(nextUrl);
  if (reply) receive(reply.status === 200 ? reply.body : { assignments: [], reason: reply.body.detail });
}

function keepInTouch() {
  const silence = Date.now() - heardAt;
  const isStuck = !queue || outbox.trouble || (!units.current && !queue.reason);
  const isIdle = !units.current && silence > LOOK_FOR_WORK_MS;
  const isReading = activeAt > heardAt && silence > RENEW_LEASE_MS;
  if (!document.hidden && (isStuck || isIdle || isReading)) askForWork();
}

const COMMANDS = {
  ArrowLeft: () => move(-1),
  Backspace: () => move(-1),
  ArrowRight: () => move(1),
  "?": () => byId("instructions").showModal(),
  ...(questions.length > 1 && {
    ArrowUp: () => focusQuestion(active - 1),
    ArrowDown: () => focusQuestion(active + 1),
  }),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (byId("instructions").open) return;
  // The digit row is read by place, since AZERTY needs Shift for its digits.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase();
  const choice = key.length === 1 && questions[active].choices[KEYS.indexOf(key)];
  const action = choice ? () => choose(active, choice) : COMMANDS[event.key];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) action();
}

for (const [at, { choices }] of questions.entries()) {
  for (const [position, choice] of choices.entries()) {
    choice.querySelector("kbd").textContent = KEYS[position] ?? "";
    choice.addEventListener("click", ({ detail: clicks }) => {
      if (clicks) byId("reading").focus(); // or Space, pressed to scroll, would press it again
      choose(at, choice);
    });
  }
}
byId("back").onclick = COMMANDS.ArrowLeft;
byId("forward").onclick = COMMANDS.ArrowRight;
byId("help").onclick = COMMANDS["?"];
addEventListener("keydown", onKey);
for (const type of ["keydown", "pointermove", "wheel"]) addEventListener(type, () => (activeAt = Date.now()));

outbox.addEventListener("saved", ({ detail }) => {
  if (detail.item.round !== round) return;
  if (!detail.queue.counted) surplus += 1;
  receive(detail.queue);
});
for (const item of outbox.items()) if (item.round === round) units.record(item);
move(Infinity);
byId("reading").focus();
askForWork();
setInterval(keepInTouch, ASK_AGAIN_MS);
