// What every page does.

const REPEAT_MS = 2000;
let sentAt = -Infinity;

// A page that answers a form stands at that form's address, where a reload would send it again.
const own = document.querySelector("link[rel=canonical]");
if (own) history.replaceState(null, "", own.href);

// The second click of a double click sends nothing.
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (performance.now() - sentAt < REPEAT_MS) event.preventDefault();
  else sentAt = performance.now();
});
addEventListener("pageshow", () => (sentAt = -Infinity));
