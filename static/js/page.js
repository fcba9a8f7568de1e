// What every page does.

const REPEAT_MS = 2000;
let sentAt = -Infinity;

// The second click of a double click sends nothing.
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (performance.now() - sentAt < REPEAT_MS) event.preventDefault();
  else sentAt = performance.now();
});
addEventListener("pageshow", () => (sentAt = -Infinity));
