// The ticks and names on the page of a run. What a choice takes with it shows before it is applied.

const ticks = () => [...document.querySelectorAll("#choices [name=keep]")];
const needs = (tick) => tick.dataset.needs.split(" ").filter(Boolean);

export function follow(changed) {
  const related = (tick) =>
    changed.checked ? needs(changed).includes(tick.dataset.number) : needs(tick).includes(changed.dataset.number);
  for (const tick of ticks().filter((each) => related(each) && each.checked !== changed.checked)) {
    tick.checked = changed.checked;
    follow(tick);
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

// Gives a function that puts what is typed and ticked now into the page that replaces this one.
export function remember(root) {
  const fields = () => [...root.querySelectorAll("#choices input:not([type=hidden]), #chat textarea")];
  const key = (field) => (field.type === "checkbox" ? `${field.name} ${field.value}` : field.name);
  const property = (field) => (field.type === "checkbox" ? "checked" : "value");
  const held = new Map(fields().map((field) => [key(field), field[property(field)]]));
  const isChatOpen = root.querySelector("#chat")?.open;
  return () => {
    for (const field of fields()) field[property(field)] = held.get(key(field)) ?? field[property(field)];
    if (isChatOpen) root.querySelector("#chat").open = true;
    showChoices();
  };
}
