// Keeps all that is typed or chosen in a form across a reload.

export function keepDraft(form) {
  const key = `draft:${form.dataset.draft}`;
  const fields = [...form.elements].filter((field) => field.name && field.type !== "hidden");
  const property = (field) => (field.type === "checkbox" ? "checked" : "value");
  const save = () => {
    try {
      const draft = Object.fromEntries(fields.map((field) => [field.name, field[property(field)]]));
      localStorage.setItem(key, JSON.stringify(draft));
    } catch {
      // Storage is off or full. The form works without it.
    }
  };
  if (form.elements.code.defaultValue || form.elements.attempt?.defaultValue) {
    // What the server filled in becomes the draft.
    save();
  } else {
    const saved = read(key);
    for (const field of fields) field[property(field)] = saved[field.name] ?? field[property(field)];
  }
  form.addEventListener("input", save);
}

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? {};
  } catch {
    return {};
  }
}
