// Lets a file be dropped on an editor.

const MOST_BYTES = 4 << 20;

export function takeDrops(box, onFile, onRefusal) {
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
    if (files.some((file) => file.size > MOST_BYTES)) return onRefusal("That file is too large to be source code.");
    const contents = await Promise.all(files.map(async (file) => new Uint8Array(await file.arrayBuffer())));
    const texts = contents.map(decode);
    if (texts.some((text) => text.includes("\0"))) return onRefusal("That file is not text.");
    const hasBom = contents[0].slice(0, 3).join() === "239,187,191";
    const text = texts.join("\n");
    const isPlain = new TextDecoder().decode(contents[0]) === texts[0] && !(/\r\n/.test(text) && /(?<!\r)\n/.test(text));
    onFile({ text, name: files.length === 1 ? files[0].name : "", hasBom, isPlain });
  }, { capture: true });
}

function decode(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
