// Splits a slide that is taller than the screen, so that a presenter's remote skips nothing.

const SMALLEST = 0.5;

// Puts the parts of `slide` into `holder`, hidden, and gives them.
export function split(slide, holder) {
  const parts = [];
  for (let rest = slide.cloneNode(true); rest; ) {
    const part = holder.appendChild(rest);
    const count = fitting(part);
    rest = count < pieces(part).length ? part.cloneNode(true) : null;
    if (rest) {
      keep(part, (at) => at < count);
      keep(rest, (at) => at >= count);
    }
    shrink(part);
    part.hidden = true;
    parts.push(part);
  }
  if (parts.length > 1) parts.forEach((part, at) => (part.dataset.part = `${at + 1}/${parts.length}`));
  return parts;
}

function pieces(slide) {
  return [...slide.querySelectorAll("[data-piece]")];
}

function bottom(element) {
  return element.getBoundingClientRect().bottom + scrollY;
}

// The page keeps a small margin below the slide.
function floor() {
  return innerHeight - 12;
}

function fitting(slide) {
  const over = pieces(slide).findIndex((piece) => bottom(piece) > floor());
  return over < 0 ? Infinity : Math.max(over, 1);
}

function keep(slide, stays) {
  pieces(slide).forEach((piece, at) => stays(at) || piece.remove());
  for (const table of slide.querySelectorAll("table")) {
    if (!table.querySelector("[data-piece]")) (table.closest(".listing") ?? table).remove();
  }
}

// For one piece that is too tall by itself.
function shrink(slide) {
  for (let size = 0.9; size >= SMALLEST && bottom(slide) > innerHeight; size -= 0.1) slide.style.fontSize = `${size}em`;
}
