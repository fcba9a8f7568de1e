// Shows one slide at a time. Without this, they stand one below the other.

import { split } from "./paging.js";

const holder = document.querySelector(".slides");
const whole = [...holder.children];
const [previous, next, position, leave] = ["previous", "next", "position", "leave"].map((id) => document.getElementById(id));
// A presenter's remote sends Page Up and Page Down.
const MOVES = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity };
let slides = [];
let current = 0;

// Each whole slide, as the parts that fit the screen.
function layOut() {
  holder.replaceChildren();
  slides = whole.flatMap((slide, source) => split(slide, holder).map((part) => ({ part, source })));
}

function show(index) {
  current = Math.min(Math.max(index, 0), slides.length - 1);
  slides.forEach(({ part }, at) => (part.hidden = at !== current));
  position.value = `${current + 1} of ${slides.length}`;
  previous.disabled = current === 0;
  next.disabled = current === slides.length - 1;
  history.replaceState(null, "", `#${current + 1}`);
}

previous.addEventListener("click", () => show(current - 1));
next.addEventListener("click", () => show(current + 1));
addEventListener("keydown", (event) => {
  if (event.key === "Escape") leave.click();
  if (!(event.key in MOVES) || event.altKey || event.metaKey) return;
  event.preventDefault();
  show(current + MOVES[event.key]);
});
addEventListener("resize", () => {
  const { source } = slides[current];
  layOut();
  show(slides.findIndex((slide) => slide.source === source));
});
layOut();
show((Number(location.hash.slice(1)) || 1) - 1);
