// The ticks and names on the page of a run. What a choice takes with it shows before it is applied.

const ticks = () => [...document.querySelectorAll("#choices [name=keep]")];
const needs = (tick) => tick.dataset.needs.split(" ").filter(Boolean);

// The steps that went only because one that they need did.
const taken = new Set();

export function follow(changed) {
  taken.delete(changed.value);
  spread(changed);
  const isKept = (number) => ticks().find((tick) => tick.dataset.number === number).checked;
  for (const tick of ticks().sort((one, other) => one.dataset.number - other.dataset.number)) {
    if (taken.has(tick.value) && needs(tick).every(isKept)) tick.checked = taken.delete(tick.value);
  }
}

function spread(changed) {
  const related = (tick) =>
    changed.checked ? needs(changed).includes(tick.dataset.number) : needs(tick).includes(changed.dataset.number);
  for (const tick of ticks().filter((each) => related(each) && each.checked !== changed.checked)) {
    tick.checked = changed.checked;
    if (!tick.checked) taken.add(tick.value);
    spread(tick);
  }
}

export function showChoices() {
  const form = document.getElementById("choices");
  if (!form) return;
  for (const tick of ticks()) {
    const comments = form.querySelectorAll(`[data-step="${tick.dataset.number}"]`);
    for (const comment of comments) comment.classList.toggle("dropped", !tick.checked);
  }
  const changed = ticks().filter((tick) => tick.checked !== tick.defaultChecked);
  const isNamed = [...form.querySelectorAll(".naming input")].some((field) => field.value !== field.defaultValue);
  const said = [listed(changed, false, "go"), listed(changed, true, "come back"), isNamed && "Your names will be used."];
  const text = said.filter(Boolean).join(" ");
  document.getElementById("chosen").textContent = text;
  form.classList.toggle("changed", Boolean(text));
}

function listed(changed, isChecked, verb) {
  const numbers = changed.filter((tick) => tick.checked === isChecked).map((tick) => Number(tick.dataset.number));
  const names = new Intl.ListFormat("en-GB").format(numbers.sort((a, b) => a - b).map(String));
  return numbers.length > 0 && `Step${numbers.length > 1 ? "s" : ""} ${names} will ${verb}.`;
}

// What is ticked and typed outlasts a reload, and a new copy of the page, until it is applied.
const fields = () => [...document.querySelectorAll("#choices input:not([type=hidden]), #chat textarea")];
const key = (field) => (field.type === "checkbox" ? `${field.name} ${field.value}` : field.name);
const property = (field) => (field.type === "checkbox" ? "checked" : "value");

export function remember() {
  const held = Object.fromEntries(fields().map((field) => [key(field), field[property(field)]]));
  history.replaceState(held, "");
}

export function recall() {
  for (const field of fields()) field[property(field)] = history.state?.[key(field)] ?? field[property(field)];
  if (document.querySelector("#chat textarea")?.value) document.getElementById("chat").open = true;
  showChoices();
}
