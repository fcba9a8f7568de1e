// Shows one slide at a time. Without this, they stand one below the other.

const slides = [...document.querySelectorAll(".slide")];
const [previous, next, position, leave] = ["previous", "next", "position", "leave"].map((id) => document.getElementById(id));
// A presenter's remote sends Page Up and Page Down.
const MOVES = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity };
let current = 0;

function show(index) {
  current = Math.min(Math.max(index, 0), slides.length - 1);
  slides.forEach((slide, at) => (slide.hidden = at !== current));
  position.value = `${current + 1} of ${slides.length}`;
  previous.disabled = current === 0;
  next.disabled = current === slides.length - 1;
  history.replaceState(null, "", `#${current + 1}`);
  slides[current].querySelector(".listing").focus({ preventScroll: true, focusVisible: false });
}

previous.addEventListener("click", () => show(current - 1));
next.addEventListener("click", () => show(current + 1));
addEventListener("keydown", (event) => {
  if (event.key === "Escape") leave.click();
  if (!(event.key in MOVES) || event.altKey || event.metaKey) return;
  event.preventDefault();
  show(current + MOVES[event.key]);
});
show((Number(location.hash.slice(1)) || 1) - 1);
