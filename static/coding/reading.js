// The unit's text, and what stands in its place when there is none.

import { byId, element, write } from "./dom.js";
import { outbox } from "./status.js";

const LONG_TEXT = 700;
// Japanese, Korean and Chinese draw the same characters differently.
const SCRIPTS = { ja: /[ぁ-ヺ]/, ko: /[가-힣]/, zh: /\p{Script=Han}{4}/u };

export function showUnit(unit) {
  const { text = "", before, after, metadata = {} } = unit ?? {};
  byId("unit").hidden = !unit;
  byId("message").hidden = Boolean(unit);
  byId("unit").lang = Object.keys(SCRIPTS).find((language) => SCRIPTS[language].test(text.slice(0, 40))) ?? "";
  byId("unit").classList.toggle("long", text.length > LONG_TEXT);
  byId("unit-text").textContent = text;
  write(byId("unit-before"), before);
  write(byId("unit-after"), after);
  const facts = Object.entries(metadata).map(([name, value]) => element("span", {}, `${name}: `, element("bdi", {}, value)));
  byId("unit-metadata").replaceChildren(...facts);
}

export function showMessage(reply) {
  const { reason, go_to: next, completion_code: earned } = reply ?? {};
  const code = earned && !outbox.waiting().length ? earned : "";
  const title = code ? "Thank you" : next ? "Your next round" : "Nothing to code right now";
  write(byId("message-title"), reason ? title : "Waiting for more units…");
  write(byId("message-reason"), reason);
  write(byId("completion-code"), code);
  byId("completion").hidden = !code;
  const link = byId("go-to");
  link.hidden = !next;
  if (!next) return;
  link.href = `../../${encodeURIComponent(next)}/code/`;
  write(link, `Go to ${next}`);
}

export function showProgress(queue) {
  if (!queue.reply?.progress) return;
  const { done, surplus, reply } = queue;
  const share = Math.max(reply.progress.share, done);
  Object.assign(byId("progress-bar"), { max: (reply.reason ? done : share) || 1, value: done });
  const late = surplus.size ? `, ${surplus.size} too late to count` : "";
  write(byId("progress-text"), reply.reason ? `${done} coded${late}` : `${done} of ${share}${late}`);
}
