// Small behaviours that pages ask for with data attributes.

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.dataset.copies) copy(button);
  if (button?.matches("[data-prints]")) print();
});

// The browser asks before a link takes someone away from what they have typed in such a form.
let hasUnsavedText = false;
document.addEventListener("input", ({ target }) => (hasUnsavedText ||= target.matches("[data-guarded] textarea")));
document.addEventListener("submit", ({ target }) => (hasUnsavedText &&= !target.matches("[data-guarded]")));
addEventListener("beforeunload", (event) => hasUnsavedText && event.preventDefault());

// navigator.clipboard exists only on HTTPS and localhost; this works on a lab's network too.
function copy(button) {
  const label = (button.dataset.label ??= button.textContent);
  const box = Object.assign(document.createElement("textarea"), { className: "unseen", value: button.dataset.copies });
  button.after(box);
  box.select();
  button.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
  box.remove();
  button.focus();
  setTimeout(() => (button.textContent = label), 1500);
}

// A page that refreshes itself waits while it is hidden, or while someone is using a part of it.
document.addEventListener("htmx:beforeRequest", (event) => {
  const { elt: part } = event.detail;
  const isInUse = part.querySelector(":is(input, select):focus, details[open]");
  if (part.matches("[hx-trigger^=every]") && (document.hidden || isInUse)) event.preventDefault();
});

// A control with data-key is pressed by that key, unless someone is typing or has switched that off.
const keysSwitch = document.querySelector("[data-keys-switch]");
if (keysSwitch) {
  keysSwitch.checked = sessionStorage.keys !== "off";
  keysSwitch.onchange = () => (sessionStorage.keys = keysSwitch.checked ? "on" : "off");
  let isLeaving = false; // a second key would act on the unit that is going, not the one to come
  addEventListener("submit", () => (isLeaving = true));
  addEventListener("pageshow", () => (isLeaving = false));
  addEventListener("keydown", (event) => {
    const isTyping = event.isComposing || event.target.matches("input:not([type=checkbox]), textarea, select");
    const hasOwnUse = event.key === "Enter" && event.target.matches("a, button, summary");
    if (!keysSwitch.checked || isTyping || hasOwnUse || event.ctrlKey || event.metaKey || event.altKey) return;
    // The digit row is read by place, since AZERTY needs Shift for its digits.
    const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key;
    const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (!control) return;
    event.preventDefault();
    if (!event.repeat && !isLeaving) control.click();
  });
}
