// The options of a paste form. Whatever acts on a run can be seen, and what was meant for other code does not act.

export function setOption(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// The lines that were asked for stay with their code when lines come or go.
export function moveLines(field, before, after) {
  const [old, now] = [before.split("\n"), after.split("\n")];
  const range = field.value.match(/^(\d+)-(\d+)$/);
  if (!range || old.length === now.length) return;
  let below = 0;
  while (below < old.length && old.at(-1 - below) === now.at(-1 - below)) below += 1;
  const moved = (line) => (line > old.length - below ? Math.max(1, line + now.length - old.length) : line);
  setOption(field, `${moved(Number(range[1]))}-${moved(Number(range[2]))}`);
}

export function watchOptions(form) {
  const fields = [...form.querySelectorAll("[data-brief]")];
  const show = () => {
    const briefs = fields.filter((field) => field.value.trim()).map(brief);
    document.getElementById("in-force").textContent = briefs.map((text) => `· ${text}`).join(" ");
    if (form.elements.rejected?.value) document.getElementById("left-out").hidden = false;
  };
  form.addEventListener("input", show);
  show();
  if (form.elements.stdin.value || form.elements.examples.value) form.querySelector(".options").open = true;
  clearForOtherCode(form.elements.code, fields);
}

function brief(field) {
  return field.dataset.brief.replace("*", () => field.selectedOptions?.[0].text ?? field.value);
}

function clearForOtherCode(code, fields) {
  const notice = document.getElementById("set-aside");
  const earlier = { code: code.value, values: new Map(fields.map((field) => [field, field.value])) };
  let cleared = [];
  code.addEventListener("input", () => {
    if (!earlier.code.trim() || !isOtherCode(earlier.code, code.value)) return;
    earlier.code = "";
    cleared = fields.filter((field) => field.value && field.value === earlier.values.get(field));
    for (const field of cleared) setOption(field, "");
    notice.hidden = cleared.length === 0;
  });
  notice.querySelector("button").addEventListener("click", () => {
    for (const field of cleared) setOption(field, earlier.values.get(field));
    notice.hidden = true;
    code.form.querySelector(".options").open = true;
    cleared[0].focus();
  });
}

// It starts in another way, and has kept under a quarter of the lines.
function isOtherCode(before, after) {
  const lines = (text) => text.split("\n").map((line) => line.trim()).filter((line) => /\w/.test(line));
  const [old, kept] = [lines(before), new Set(lines(after))];
  const isEdited = after.startsWith(before.slice(0, before.length / 2)) || after.endsWith(before.slice(before.length / 2));
  return !isEdited && old.filter((line) => kept.has(line)).length < old.length / 4;
}
