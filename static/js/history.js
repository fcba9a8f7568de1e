// Deletes a run, or brings it back, without moving the list.

document.querySelector("main").addEventListener("submit", async (event) => {
  const form = event.target;
  const row = form.closest("li");
  if (!row) return;
  event.preventDefault();
  form.querySelector("button").disabled = true;
  const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(() => null);
  // The server's own page says what went wrong.
  if (!response?.ok) return form.submit();
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const heights = [...row.parentElement.children].map((each) => [each.id, each.offsetHeight]);
  document.querySelector(".history").replaceWith(fresh.querySelector(".history"));
  for (const [id, height] of heights) document.getElementById(id)?.style.setProperty("min-height", `${height}px`);
  history.replaceState(null, "", response.url);
  document.getElementById(row.id)?.querySelector("button").focus({ preventScroll: true });
});
