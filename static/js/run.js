// The page of a run. The server renders it, and this keeps it up to date.

import { takeOwnAddress } from "./address.js";
import { follow, recall, remember, showChoices } from "./choices.js";
import { watch } from "./watch.js";

const root = document.getElementById("run");
const announcer = document.getElementById("announcer");
const state = () => root.firstElementChild.dataset;

async function refresh(always = false) {
  const url = new URL(location.href);
  url.searchParams.set("part", "1");
  const response = await fetch(url);
  // The whole page says that the run is gone, or asks for the passcode and leads back here.
  if ([401, 404].includes(response.status)) location.reload();
  if (!response.ok) throw new Error(response.statusText);
  const fresh = document.createElement("template");
  fresh.innerHTML = await response.text();
  if (always || fresh.content.firstElementChild.dataset.revision !== state().revision) {
    const focused = document.activeElement.id;
    root.replaceChildren(fresh.content);
    recall();
    document.getElementById(focused || "none")?.focus();
    if (!focused) pickUp();
    announcer.textContent = (root.querySelector(".agents .working") ?? root.querySelector("h1")).textContent;
  }
  return state().finished === "true";
}

// A page that another machine serves without TLS has no navigator.clipboard.
function copyTheOldWay(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  return document.execCommand("copy");
}

async function copy(button) {
  const label = button.textContent;
  // Behind a proxy, only the browser knows the whole address.
  const text = "link" in button.dataset ? new URL(button.dataset.copy, location).href : button.dataset.copy;
  const done = await (navigator.clipboard?.writeText(text).then(() => true, () => false) ?? copyTheOldWay(text));
  announcer.textContent = button.textContent = done ? "Copied" : "The browser did not allow copying";
  setTimeout(() => (button.textContent = label), 1500);
}

function pointAt(link) {
  const [first, last] = link.dataset.lines.split(" ").map(Number);
  for (const row of root.querySelectorAll(".pointed")) row.classList.remove("pointed");
  for (let line = first; line <= last; line++) document.getElementById(`L${line}`)?.classList.add("pointed");
}

function showAgain(parameters) {
  const url = new URL(location.href);
  for (const [name, value] of parameters) url.searchParams.set(name, value);
  history.replaceState(history.state, "", url);
  refresh(true).then(() => showGone(false), () => showGone(true));
}

// After choices were applied, the keyboard goes on from where they are made.
function pickUp() {
  const refused = root.querySelector("[aria-invalid]");
  if (refused) refused.focus();
  else if (location.hash === "#chosen-from") document.getElementById("compare-title")?.focus({ preventScroll: true });
}

function showGone(isGone) {
  document.getElementById("gone").hidden = !isGone;
}

root.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("[data-copy]")) copy(target);
  if (target.matches("[data-lines]")) pointAt(target);
  if (target.matches("[data-whole]")) {
    event.preventDefault();
    showAgain([["whole", "1"]]);
  }
});

root.addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-compare]")) showAgain(new FormData(target.form));
  if (target.name === "keep") follow(target);
  remember();
  showChoices();
});

// The stages scroll in step. A scroll that this caused must not be passed on again.
const followers = new Set();
root.addEventListener("scroll", ({ target }) => {
  if (followers.delete(target) || !target.matches(".stage .listing")) return;
  const range = (pane) => pane.scrollHeight - pane.clientHeight;
  for (const pane of root.querySelectorAll(".stage .listing")) {
    const before = pane.scrollTop;
    if (pane !== target && range(target)) pane.scrollTop = (target.scrollTop / range(target)) * range(pane);
    if (pane.scrollTop !== before) followers.add(pane);
  }
}, { capture: true });

takeOwnAddress();
recall();
pickUp();
if (state().finished !== "true") watch(root.dataset.events, () => refresh(), showGone);
