// In training, the right answer and its explanation.

import { byId, element, write } from "./dom.js";
import { outbox } from "./status.js";

const ASK_AGAIN_MS = 2000;

let shown;
let timer;

// `unit` is one that has been answered or skipped, or null.
export function showFeedback(unit, form, queue) {
  const feedback = unit?.feedback;
  const sent = unit && outbox.items().find((item) => item.unit.id === unit.id && !item.comment);
  byId("feedback").hidden = !unit;
  byId("continue").disabled = !feedback && !sent?.refused;
  clearTimeout(timer);
  // Another tab may be the one that sends the answer and is told the result.
  if (unit && !feedback) timer = setTimeout(() => queue.fetchHistory(unit.id + 1), ASK_AGAIN_MS);

  const verdict = feedback?.correct ? "✓ Right" : unit?.skipped ? "Skipped" : "✗ Not right";
  write(byId("verdict"), feedback ? verdict : sent?.refused ? "Not saved" : "Checking your answer…");
  if (feedback === shown) return;
  shown = feedback;
  byId("feedback").classList.toggle("warning", feedback?.correct === false);
  write(byId("explanation"), feedback?.explanation);
  const right = form.match(feedback?.answers);
  for (const [question, answer] of right) question.markRight?.(answer);
  const line = ([question, answer]) => {
    const label = right.length > 1 ? question.prompt : "The right answer:";
    return element("p", { dir: "auto" }, `${label} `, element("strong", {}, question.describe(answer)));
  };
  byId("right-answers").replaceChildren(...right.filter(([, answer]) => answer !== undefined).map(line));
}
