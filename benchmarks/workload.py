"""The simulated study that every product is timed on, and the timers."""

import json
import random
import statistics
import time

LABELS = ["neg", "neu", "pos"]
N_CODERS, CODERS_PER_UNIT, N_METHODS = 20, 3, 5
_SYLLABLES = [c + v for c in "bdfgklmnprstv" for v in "aeiou"]
VOCABULARY = [a + b + c for a in _SYLLABLES for b in _SYLLABLES for c in ("", "n", "ter")]


def units(n):
    """80 words each, with word frequencies that fall off as in real text."""
    dice = random.Random(1)
    pool = dice.choices(VOCABULARY, [1 / rank for rank in range(1, len(VOCABULARY) + 1)], k=500_000)
    return [
        {
            "id": f"u{at}",
            "text": " ".join([f"u{at}", *dice.choices(pool, k=79)]),
            "speaker": f"speaker {at % 200}",
            "party": f"party {at % 7}",
            "year": 1990 + at % 35,
        }
        for at in range(n)
    ]


def labels(n):
    """(unit, coder, label) from simulated coders who know the answer four times in five."""
    dice = random.Random(2)
    return [
        (f"u{at}", f"coder{coder}", noisy(at, dice))
        for at in range(n)
        for coder in dice.sample(range(N_CODERS), CODERS_PER_UNIT)
    ]


def noisy(unit_number, dice):
    return LABELS[unit_number % 3] if dice.random() < 0.8 else dice.choice(LABELS)


def shown(taken):
    return f"{taken:.2f} s" if taken >= 0.5 else f"{1000 * taken:.{1 if taken < 0.02 else 0}f} ms"


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(work, times):
    return statistics.median(seconds(work) for _ in range(times))


# Kept in sessionStorage, since a peer may load a new page for the next text.
_WATCH = """selector => {
  const now = () => performance.timeOrigin + performance.now();
  const text = () => {
    const element = document.querySelector(selector);
    return element?.checkVisibility({ visibilityProperty: true }) && element.textContent.trim();
  };
  addEventListener("keydown", (event) => {
    sessionStorage.pressed = performance.timeOrigin + event.timeStamp;
    sessionStorage.text = text();
    delete sessionStorage.taken;
  }, true);
  (function watch() {
    if (sessionStorage.text && text() && text() !== sessionStorage.text) {
      delete sessionStorage.text;
      // A timer set in a frame runs once that frame has been laid out and painted.
      setTimeout(() => (sessionStorage.taken = now() - sessionStorage.pressed));
    }
    requestAnimationFrame(watch);
  })();
}"""


def key_press_seconds(page, url, selector, times=40):
    """The median time from a key going down to the end of the first frame with another text."""
    page.add_init_script(f"({_WATCH})({json.dumps(selector)})")
    page.goto(url)
    found, dice = [], random.Random(4)
    for _ in range(times):
        page.wait_for_selector(selector)
        page.wait_for_timeout(500 + dice.randrange(17))  # at any moment of a frame
        page.keyboard.press("1")
        taken = page.wait_for_function("sessionStorage.taken", polling=50)
        found.append(float(taken.json_value()) / 1000)
    return statistics.median(found)
