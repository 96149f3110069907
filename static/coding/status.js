// The signed-in user's outbox, and what pages show of it. Loading this sends whatever is waiting.

import { Outbox } from "./outbox.js";

const problems = document.getElementById("outbox-problems");
const state = document.getElementById("save-state");

export const outbox = new Outbox(problems.dataset.user);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function refusal(item) {
  const retry = () => {
    outbox.put({ ...item, refused: null });
    outbox.send();
  };
  const discard = () => {
    if (!confirm("Discard this answer for good?")) return;
    outbox.remove(item);
    location.reload();
  };
  const answers = Object.values(item.answers).join(", ");
  return element(
    "p",
    { className: "note error" },
    `Not saved: your answer “${answers}” to “${item.unit.text.slice(0, 80)}”. ${item.refused} `,
    element("button", { className: "quiet", onclick: retry }, "Try again"),
    element("button", { className: "quiet danger", onclick: discard }, "Discard"),
  );
}

function trouble(waiting) {
  const kept = waiting ? "Your answers are kept in this browser and will be sent" : "You can go on";
  if (outbox.trouble === "offline") {
    return element("p", { className: "note warning" }, `The server cannot be reached. ${kept} when it is back.`);
  }
  const href = `/sign-in/?next=${encodeURIComponent(location.pathname)}`;
  const note = `You are signed out, or no longer a coder here. ${kept} when you `;
  return element("p", { className: "note warning" }, note, element("a", { href }, "sign in again"), ".");
}

let shown;

function show() {
  const items = outbox.items();
  const refused = items.filter((item) => item.refused);
  const waiting = items.length - refused.length;
  if (state) {
    const unsaved = outbox.trouble || !waiting ? `${items.length} not saved yet` : "Saving…";
    state.textContent = items.length ? unsaved : "✓ All saved";
  }
  const summary = JSON.stringify([outbox.trouble, outbox.trouble && waiting > 0, refused.map(({ key }) => key)]);
  if (summary === shown) return;
  shown = summary;
  problems.replaceChildren(...(outbox.trouble ? [trouble(waiting)] : []), ...refused.map(refusal));
}

outbox.addEventListener("change", show);
show();
outbox.send();
