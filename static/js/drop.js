// Lets a file be dropped on an editor.

const MOST_BYTES = 2 << 20;

export function takeDrops(box, form, onFile, onRefusal) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  box.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    box.classList.add("dropping");
  });
  box.addEventListener("dragleave", () => box.classList.remove("dropping"));
  box.addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    box.classList.remove("dropping");
    const files = [...event.dataTransfer.files];
    const size = files.reduce((sum, file) => sum + file.size, 0);
    if (size > MOST_BYTES) return onRefusal("That file is too large to be source code.");
    const { refusal, text, is_utf8: isUtf8, has_bom: hasBom } = await decoded(files, form);
    if (refusal) return onRefusal(refusal);
    const hasMixedLineEnds = /\r\n/.test(text) && /(?<!\r)\n/.test(text);
    onFile({ text, name: files.length === 1 ? files[0].name : "", hasBom, isPlain: isUtf8 && !hasMixedLineEnds });
  }, { capture: true });
}

async function decoded(files, form) {
  const body = new FormData();
  body.append("csrf", form.elements.csrf.value);
  for (const file of files) body.append("file", file);
  try {
    return await (await fetch(form.dataset.decodeUrl, { method: "POST", body })).json();
  } catch {
    return { refusal: "The server could not read the file. Paste its text instead." };
  }
}
