// Puts a CodeMirror editor in the place of a textarea, which stays in the form and holds the text.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { java } from "@codemirror/lang-java";
import { python } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Compartment } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const LANGUAGES = { Python: python(), Java: java() };
const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--number)" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.className, tags.typeName], color: "var(--function)" },
  { tag: tags.comment, color: "var(--comment)", fontStyle: "italic" },
]);
const THEME = EditorView.theme({
  "&": { height: "100%", fontSize: ".9rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.5" },
  "&.cm-editor .cm-content": { caretColor: "var(--text)" },
  "&.cm-editor .cm-gutters": { background: "var(--page)", color: "var(--muted)", borderColor: "var(--line)" },
  ".cm-placeholder": { color: "var(--muted)" },
});

export function mount(textarea, onSelect) {
  const host = document.createElement("div");
  const language = new Compartment();
  const label = textarea.labels[0];
  host.className = "mount";
  textarea.after(host);
  const view = new EditorView({
    doc: textarea.value,
    // In a shadow root its styles are adopted, not inlined, so the page's content security policy can stay strict.
    parent: host.attachShadow({ mode: "open" }),
    extensions: [
      lineNumbers(),
      history(),
      bracketMatching(),
      indentUnit.of("    "),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      placeholder(textarea.placeholder),
      syntaxHighlighting(COLOURS),
      THEME,
      language.of([]),
      EditorView.contentAttributes.of({ "aria-label": label.textContent, tabindex: "0" }),
      EditorView.domEventHandlers({ beforeinput: typeOver }),
      EditorView.updateListener.of((update) => report(update, textarea, onSelect)),
    ],
  });
  if (document.activeElement === textarea) view.focus();
  textarea.hidden = true;
  label.addEventListener("click", () => view.focus());
  return {
    setText: (text) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } }),
    setLanguage: (name) => view.dispatch({ effects: language.reconfigure(LANGUAGES[name] ?? []) }),
  };
}

// Left to itself, Chromium keeps the colour of replaced text with an inline style, which the page's policy forbids.
function typeOver(event, view) {
  if (event.inputType !== "insertText" || !event.data || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(event.data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

function report({ state, docChanged, selectionSet }, textarea, onSelect) {
  if (docChanged) {
    textarea.value = state.doc.toString();
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
  }
  if (selectionSet) {
    const { from, to } = state.selection.main;
    onSelect(state.doc.lineAt(from).number, state.doc.lineAt(Math.max(from, to - 1)).number, state.doc.lines - 1);
  }
}
