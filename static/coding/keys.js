// What each key does. Most press the button that names them in aria-keyshortcuts.

import { byId } from "./dom.js";
import { Store } from "./storage.js";

const STEPS = { ArrowUp: -1, ArrowDown: 1 };
const PAGES = { PageUp: -1, PageDown: 1, " ": 1, "Shift+ ": -1 };

// The same name on every layout. AZERTY needs Shift for its digits, Russian has its ? over the 7,
// and other alphabets have no S: so digits and foreign letters are read by their place.
function nameOf({ key = "", code = "", shiftKey, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return key === "Enter" && !altKey ? "Control+Enter" : "";
  if (key.length > 1 || key === " ") return shiftKey ? `Shift+${key}` : key;
  if ("?؟".includes(key)) return "?";
  const isForeign = /[\p{L}\p{M}]/u.test(key) && !/\p{Script=Latin}/u.test(key);
  return code.match(isForeign ? /^(?:Digit|Key)(.)$/ : /^Digit(.)$/)?.[1] ?? key.toUpperCase();
}

function buttonFor(key, within) {
  const button = [...within.querySelectorAll("[aria-keyshortcuts]")].find((found) =>
    found.getAttribute("aria-keyshortcuts").split(" ").includes(key),
  );
  return button && (() => button.click());
}

export function listenForKeys(form, user) {
  const settings = new Store("localStorage", "settings", user);
  const toggle = byId("single-keys");
  let held; // the key that last did something, whose repeats must not be typed into a field

  // Moving about changes no answer, so a held key may go on doing it.
  function movementFor(key, target, isTyping) {
    const reading = byId("reading");
    if (target.closest("dialog")) return;
    if (STEPS[key] && target.role === "combobox") return () => form.active.search.step(STEPS[key]);
    if (PAGES[key] && !(key.endsWith(" ") && (isTyping || target.matches("button")))) {
      return () => reading.scrollBy(0, PAGES[key] * reading.clientHeight * 0.85);
    }
  }

  function commandFor(key, target, isTyping) {
    const { active, isLocked } = form;
    const isEnter = key === "Enter" || key === "Control+Enter";
    if (document.querySelector("dialog:modal")) return isEnter && isTyping && (() => target.form.requestSubmit());
    if (key === "Escape") return isTyping ? () => active.box.focus() : () => byId("instructions").close();
    if (key.length === 1) {
      if (isTyping || !toggle.checked) return;
    } else if (target.closest("dialog")) return;
    if (key === "Enter" && target.matches("a, button")) return;
    if (key === "Enter" && target.matches("textarea") && target.value) return;
    if (isEnter) return () => (isLocked ? byId("continue").click() : active.confirm());
    if (isTyping && (target.value || key === "Backspace")) return;
    if (STEPS[key]) return !isLocked && form.questions.length > 1 && (() => form.step(STEPS[key]));
    return buttonFor(key, active.box) ?? buttonFor(key, byId("steps")) ?? buttonFor(key, byId("tools"));
  }

  addEventListener("keydown", (event) => {
    // Safari ends a composition before the Enter that ends it, and marks that key with 229.
    if (event.isComposing || event.keyCode === 229) return;
    const { target, repeat, code } = event;
    const key = nameOf(event);
    const isTyping = target.matches("textarea, input[type=text]");
    const movement = movementFor(key, target, isTyping);
    const action = movement || (!repeat && commandFor(key, target, isTyping));
    const isHeld = repeat && (code === held || (key === "Enter" && !isTyping));
    if (!repeat) held = action ? code : null;
    if (action || isHeld) event.preventDefault();
    if (action) action();
  });

  // A clicked button must not keep the focus, or Enter and Space would press it again.
  addEventListener("mousedown", (event) => {
    if (event.target.closest("button") && !event.target.closest("dialog")) event.preventDefault();
  });

  const showKeys = () => document.body.classList.toggle("keyless", !toggle.checked);
  toggle.checked = settings.get("single keys") ?? true;
  toggle.onchange = () => {
    settings.set("single keys", toggle.checked);
    showKeys();
  };
  showKeys();
}
