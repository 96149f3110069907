// The coding screen. Outside training, showing the next unit never waits for the network.

import { setUpDialogs, setUpHistory, setUpNote } from "./dialogs.js";
import { byId, write } from "./dom.js";
import { showFeedback } from "./feedback.js";
import { Form } from "./form.js";
import { listenForKeys } from "./keys.js";
import { Queue } from "./queue.js";
import { showMessage, showProgress, showUnit } from "./reading.js";
import { outbox } from "./status.js";
import { lap } from "./stopwatch.js";

const settings = byId("screen").dataset;
const isTraining = "training" in settings;
const isClosed = "closed" in settings;
const queue = new Queue(settings, JSON.parse(byId("own-history").textContent), show);
const { units, drafts } = queue;
const form = new Form({ onEdit: keepDraft, onConfirm });

let shown = null; // the unit on screen
let shownKey; // of the answer that the form was filled from
let seconds = 0; // spent on it
let lastAction = "";

function show() {
  const unit = units.current;
  const isNew = unit !== shown;
  if (isNew || unit?.key !== shownKey) load(unit);
  const isPast = Boolean(units.revisited);
  form.lock(!unit || (isPast && (isTraining || isClosed)));
  if (!unit) showMessage(queue.reply);
  if (isTraining) showFeedback(units.revisited, form, queue);
  showProgress(queue);
  write(byId("last-answer"), isPast ? hintFor(unit) : lastAction);
  byId("reworded").hidden = (queue.reply?.codebook_version ?? Number(settings.version)) === Number(settings.version);
  byId("back").disabled = units.neighbour(-1) === units.revisited;
  byId("forward").disabled = !isPast;
  byId("save").disabled = form.isLocked;
  byId("open-skip").disabled = !unit || isPast;
  byId("open-flag").disabled = !unit;
  if (isNew || document.activeElement.matches("body, :disabled")) form.focus();
  if (isNew) for (const pane of document.querySelectorAll("html, #reading, #questions, .list")) pane.scrollTop = 0;
}

function load(unit) {
  if (shown) shown.seconds = elapsed();
  else lap();
  const draft = unit && drafts.get(unit.id);
  [shown, shownKey, seconds] = [unit, unit?.key, unit?.seconds ?? draft?.seconds ?? 0];
  showUnit(unit);
  form.load(draft?.values ?? unit?.answers, Boolean(unit?.answers));
}

function hintFor(unit) {
  if (isTraining) return unit.answers && `Your answer: ${form.describe(unit.answers)}`;
  if (isClosed) return "This round is closed, so answers cannot be changed.";
  if (unit.skipped) return "You skipped this. You can still answer it.";
  if (drafts.get(unit.id)) return "Your change is not saved yet.";
  return "You answered this. Answer again to correct it.";
}

const elapsed = () => (seconds += lap());

function keepDraft() {
  drafts.set(shown.id, { values: form.values, seconds: elapsed() });
  if (shown.answers) show();
}

function save() {
  const { answers } = form;
  if (!shown.answers || form.differsFrom(shown.answers)) {
    lastAction = `${shown.answers ? "Corrected to" : "Your last answer"}: ${form.describe(answers)}`;
    queue.send(shown, { answers, revises: shown.key, seconds: Number(elapsed().toFixed(3)) });
    [shownKey, seconds] = [shown.key, 0];
  }
  drafts.remove(shown.id);
}

// A correction is saved as soon as it is whole, but stays on screen while there are later questions.
function onConfirm(isLast) {
  if (isLast || (shown.answers && form.isValid)) save();
  if (isLast) leave(shown);
  else show();
}

function leave(unit) {
  units.revisited = isTraining ? unit : null;
  show();
}

// A change to an earlier answer is never left behind unsaved.
function visit(unit) {
  if (shown?.answers && !form.isLocked && drafts.get(shown.id)) {
    if (!form.check()) return;
    save();
  }
  units.revisited = unit;
  show();
}

byId("back").onclick = () => visit(units.neighbour(-1));
byId("forward").onclick = () => visit(units.neighbour(1));
byId("continue").onclick = () => visit(null);
byId("save").onclick = ({ detail: clicks }) => clicks < 2 && form.check() && onConfirm(true);
byId("save").hidden = form.questions.every(({ isSingle, isRequired }) => isSingle && isRequired);
byId("reload").onclick = () => location.reload();

setUpNote("skip", units, (unit, reason) => {
  queue.send(unit, { reason });
  lastAction = "You skipped the last unit.";
  drafts.remove(unit.id);
  leave(unit);
});
setUpNote("flag", units, (unit, comment) => {
  queue.send(unit, { comment });
  write(byId("last-answer"), (lastAction = "Flagged for the project's lead."));
  form.focus();
});
setUpHistory(queue, form, visit);
listenForKeys(form, outbox.user);
if (isTraining) units.revisited = units.past.find(({ feedback }) => !feedback) ?? null;
show();
setUpDialogs(form);
