// Active time. None passes while the tab is hidden, and a pause counts for a minute at most.

const LONGEST_PAUSE_MS = 60000;

export let lastActivity = 0;
let counted = 0;
let since = performance.now();
let isVisible = !document.hidden;

function tick() {
  const now = performance.now();
  if (isVisible) counted += Math.min(now - since, LONGEST_PAUSE_MS);
  since = now;
  isVisible = !document.hidden;
}

// The seconds since this was last called.
export function lap() {
  tick();
  const seconds = counted / 1000;
  counted = 0;
  return seconds;
}

function onActivity() {
  tick();
  lastActivity = Date.now();
}

for (const type of ["keydown", "input", "pointerdown", "pointermove", "scroll", "visibilitychange"]) {
  addEventListener(type, onActivity, { capture: true, passive: true });
}
