// Three small behaviours that pages ask for with data attributes.

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.dataset.copies) {
    document.getElementById(button.dataset.copies).select();
    // navigator.clipboard exists only on HTTPS and localhost; this works on a lab's network too.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
});
