// The paste forms. Each works as a plain form without this.

import { takeOwnAddress } from "./address.js";
import { keepDraft } from "./draft.js";
import { takeDrops } from "./drop.js";
import { moveLines, setOption, watchOptions } from "./options.js";

const READS_INPUT = /\binput\(|\bstdin\b|\bSystem\.in\b/;
const form = document.querySelector("form[data-draft]");
const bundle = document.getElementById("editor-bundle");
// While lines are selected: what the field held before.
let linesBefore = null;

keepDraft(form);
// Only now would a reload there find what the server filled in.
takeOwnAddress();
watchOptions(form);
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.stopPropagation();
  form.requestSubmit();
}, { capture: true });
form.addEventListener("submit", refuseOversized);
for (const box of form.querySelectorAll("[data-editor]")) setUp(box);

async function setUp(box) {
  const textarea = box.querySelector("textarea");
  const detected = box.querySelector(".detected");
  const editor = bundle ? (await import(bundle.href)).mount(textarea, pointAt) : null;
  let pending;
  let text = textarea.value;

  async function inspect() {
    if (READS_INPUT.test(textarea.value)) form.querySelector(".options").open = true;
    detected.value = textarea.value.trim() ? await languageOf(textarea.value) : "";
    editor?.setLanguage(detected.value);
  }

  textarea.addEventListener("input", () => {
    // Lines that were selected only to be typed over are not what the user asks about.
    if (linesBefore !== null) setOption(form.elements.lines, linesBefore);
    linesBefore = null;
    if (form.elements.lines) moveLines(form.elements.lines, text, textarea.value);
    text = textarea.value;
    clearTimeout(pending);
    pending = setTimeout(inspect, 250);
  });
  textarea.addEventListener("select", () => {
    const line = (offset) => textarea.value.slice(0, offset).split("\n").length;
    pointAt(line(textarea.selectionStart), line(textarea.selectionEnd - 1), line(textarea.value.trimEnd().length));
  });
  takeDrops(box, form, (file) => {
    textarea.value = file.text;
    editor?.setText(textarea.value);
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
    if (textarea.name !== "code") return;
    document.getElementById("unpatchable").hidden = file.isPlain;
    setOption(form.elements.file_name, file.name);
    setOption(form.elements.saved_as, [file.text.includes("\r\n") && "crlf", file.hasBom && "bom"].filter(Boolean).join(" "));
  }, (message) => (detected.value = message));
  inspect();
}

// A click selects nothing, and leaves the lines as they were chosen.
function pointAt(first, last, count) {
  const field = form.elements.lines;
  if (field && last > first && last - first + 1 < count) {
    linesBefore ??= field.value;
    setOption(field, `${first}-${last}`);
  } else {
    linesBefore = null;
  }
}

// The server reads no more than a few megabytes, and could not give such a paste back.
function refuseOversized(event) {
  const most = Number(form.dataset.most);
  const length = Math.max(...[...form.querySelectorAll("textarea")].map((field) => field.value.length));
  if (length <= 2 * most) return;
  event.preventDefault();
  const refusal = document.getElementById("refusal");
  refusal.textContent = `The paste has ${length.toLocaleString("en")} characters, and the limit is ${most.toLocaleString("en")}.`;
  refusal.hidden = false;
}

async function languageOf(code) {
  try {
    const body = new URLSearchParams({ csrf: form.elements.csrf.value, code: code.slice(0, 20000) });
    return (await (await fetch(form.dataset.languageUrl, { method: "POST", body })).json()).label;
  } catch {
    return "";
  }
}
