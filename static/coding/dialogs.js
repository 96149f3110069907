// Instructions, help, history, and the notes that go with a skip or a flag.

import { byId, element, write } from "./dom.js";

const hasRoomBeside = matchMedia("(width >= 68rem)");

export function setUpDialogs(form) {
  const instructions = byId("instructions");
  byId("open-help").onclick = () => byId("help").showModal();
  byId("open-instructions").onclick = () => {
    if (instructions.open) instructions.close();
    else if (hasRoomBeside.matches) instructions.show();
    else instructions.showModal();
    if (form.active.field) form.focus(); // or what is typed next would fire shortcuts
  };
  hasRoomBeside.onchange = () => instructions.close();
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".close").onclick = () => dialog.close();
    dialog.onclose = () => document.activeElement.matches("button") || form.focus();
  }
  byId("changes")?.showModal();
}

export function setUpNote(kind, units, onSend) {
  const dialog = byId(kind);
  const field = dialog.querySelector("textarea");
  let unit; // the one that the note is about, whatever the server says meanwhile
  byId(`open-${kind}`).onclick = () => {
    if (unit !== units.current) field.value = "";
    unit = units.current;
    dialog.showModal();
  };
  field.form.onsubmit = (event) => {
    event.preventDefault();
    const text = (field.value = field.value.trim());
    if (!field.reportValidity()) return;
    field.value = "";
    dialog.close();
    onSend(unit, text);
  };
}

export function setUpHistory(queue, form, onVisit) {
  const [dialog, list, more] = ["history", "history-list", "earlier"].map(byId);

  function entry(unit) {
    const mark = unit.feedback ? (unit.feedback.correct ? "✓ " : "✗ ") : "";
    const unsaved = queue.drafts.get(unit.id) ? " (a change is not saved)" : "";
    const onclick = () => {
      dialog.close();
      onVisit(unit);
    };
    const text = element("span", { className: "text", dir: "auto" }, unit.text.slice(0, 200));
    const answer = element("small", {}, mark + (unit.answers ? form.describe(unit.answers) : "Skipped") + unsaved);
    return element("li", {}, element("button", { onclick }, text, answer));
  }

  function show(place, status = "") {
    list.replaceChildren(...queue.units.past.map(entry).reverse());
    more.hidden = !queue.earliestId;
    write(byId("history-status"), list.children.length ? status : "You have not answered a unit yet.");
    (list.children[place] ?? list.lastChild)?.firstChild.focus();
  }

  byId("open-history").onclick = () => {
    dialog.showModal();
    show(0);
  };
  more.onclick = async () => {
    const found = await queue.fetchHistory(queue.earliestId);
    if (found) queue.earliestId = found[0]?.id;
    show(list.children.length, found ? (found.length ? "" : "That is all.") : "Earlier answers cannot be loaded now.");
  };
  list.onkeydown = (event) => {
    const { previousSibling: ArrowUp, nextSibling: ArrowDown } = event.target.parentNode;
    const next = { ArrowUp, ArrowDown }[event.key];
    if (next) event.preventDefault();
    next?.firstChild.focus();
  };
}
