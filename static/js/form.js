// The paste forms. Each works as a plain form without this.

import { keepDraft } from "./draft.js";
import { takeDrops } from "./drop.js";

const READS_INPUT = /\binput\(|\bstdin\b|\bSystem\.in\b/;
const form = document.querySelector("form[data-draft]");
const bundle = document.getElementById("editor-bundle");

keepDraft(form);
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.stopPropagation();
  form.requestSubmit();
}, { capture: true });
for (const box of form.querySelectorAll("[data-editor]")) setUp(box);

async function setUp(box) {
  const textarea = box.querySelector("textarea");
  const detected = box.querySelector(".detected");
  const editor = bundle ? (await import(bundle.href)).mount(textarea, pointAt) : null;
  let pending;

  async function inspect() {
    if (READS_INPUT.test(textarea.value)) form.querySelector(".options").open = true;
    detected.value = textarea.value.trim() ? await languageOf(textarea.value) : "";
    editor?.setLanguage(detected.value);
  }

  textarea.addEventListener("input", () => {
    clearTimeout(pending);
    pending = setTimeout(inspect, 250);
  });
  textarea.addEventListener("select", () => {
    const line = (offset) => textarea.value.slice(0, offset).split("\n").length;
    pointAt(line(textarea.selectionStart), line(textarea.selectionEnd - 1), line(textarea.value.trimEnd().length));
  });
  takeDrops(box, (text) => {
    textarea.value = text;
    editor?.setText(textarea.value);
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
  }, (message) => (detected.value = message));
  inspect();
}

function pointAt(first, last, count) {
  const field = form.elements.lines;
  if (!field) return;
  const isPart = last > first && last - first + 1 < count;
  field.value = isPart ? `${first}-${last}` : "";
  document.getElementById("selection").textContent = isPart ? `· only lines ${first}–${last}` : "";
}

async function languageOf(code) {
  try {
    const body = new URLSearchParams({ csrf: form.elements.csrf.value, code: code.slice(0, 20000) });
    return (await (await fetch(form.dataset.languageUrl, { method: "POST", body })).json()).label;
  } catch {
    return "";
  }
}
