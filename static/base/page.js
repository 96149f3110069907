// Small behaviours that pages ask for with data attributes.

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.dataset.copies) copy(button);
});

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
