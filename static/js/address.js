// A page that answers a form stands at that form's address, where a reload would send it again.

export function takeOwnAddress() {
  const own = document.querySelector("link[rel=canonical]");
  if (own) history.replaceState(null, "", own.href);
}
