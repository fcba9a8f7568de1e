// Keeps what is typed in a form across a reload.

const FIELDS = ["code", "attempt", "stdin", "examples"];

export function keepDraft(form) {
  const key = `draft:${form.dataset.draft}`;
  const fields = FIELDS.map((name) => form.elements[name]).filter(Boolean);
  const save = () => {
    try {
      localStorage.setItem(key, JSON.stringify(Object.fromEntries(fields.map((field) => [field.name, field.value]))));
    } catch {
      // Storage is off or full. The form works without it.
    }
  };
  if (form.elements.code.defaultValue) {
    // What the server filled in becomes the draft, so a reload must not ask the server for it again.
    save();
    if (location.search) history.replaceState(null, "", location.pathname);
  } else {
    const saved = read(key);
    for (const field of fields) field.value ||= saved[field.name] ?? "";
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
