// The signed-in user's outbox, and what pages show of it. Loading this sends whatever is waiting.

import { byId, element, write } from "./dom.js";
import { Outbox, kindOf } from "./outbox.js";

const problems = byId("outbox-problems");
const state = byId("save-state");

export const outbox = new Outbox(problems.dataset.user);

function refusal(item) {
  const what = item.answers ? "answer" : kindOf(item);
  const retry = () => {
    outbox.put({ ...item, refused: null });
    outbox.send();
  };
  const discard = () => {
    if (!confirm(`Discard this ${what} for good?`)) return;
    outbox.remove(item);
    location.reload();
  };
  const content = item.reason ?? item.comment ?? Object.values(item.answers).flat().join(", ");
  return element(
    "p",
    { className: "note error" },
    `Not saved: your ${what} “${content}” for “${item.unit.text.slice(0, 80)}”. ${item.refused} `,
    element("button", { className: "quiet", onclick: retry }, "Try again"),
    element("button", { className: "quiet danger", onclick: discard }, "Discard"),
  );
}

function trouble(waiting) {
  const kept = waiting ? "Your answers are kept in this browser and will be sent" : "You can go on";
  const warning = (...parts) => element("p", { className: "note warning" }, ...parts);
  if (outbox.trouble === "offline") return warning(`The server cannot be reached. ${kept} when it is back.`);
  const href = `/sign-in/?next=${encodeURIComponent(location.pathname)}`;
  const remedy = "crowd" in problems.dataset ? "open the study's link again" : element("a", { href }, "sign in again");
  return warning(`You are signed out, or no longer a coder here. ${kept} when you `, remedy, ".");
}

let shown;

function show() {
  const items = outbox.items();
  const refused = items.filter((item) => item.refused);
  const waiting = items.length - refused.length;
  const unsaved = outbox.trouble || !waiting ? `${items.length} not saved yet` : "Saving…";
  if (state) write(state, items.length ? unsaved : "✓ All saved");
  const summary = JSON.stringify([outbox.trouble, outbox.trouble && waiting > 0, refused.map(({ key }) => key)]);
  if (summary === shown) return;
  shown = summary;
  problems.replaceChildren(...(outbox.trouble ? [trouble(waiting)] : []), ...refused.map(refusal));
}

outbox.addEventListener("change", show);
show();
outbox.send();
