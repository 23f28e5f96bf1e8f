// The entry point of the bundle: CodeMirror behind the Editor interface.

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, insertTab } from "@codemirror/commands";
import { cppLanguage } from "@codemirror/lang-cpp";
import { goLanguage } from "@codemirror/lang-go";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter, highlightCode } from "@lezer/highlight";

/** @import {CompletionSource} from "@codemirror/autocomplete" */
/** @import {EditorFactory, Host} from "../static/editor.js" */

/** @type {EditorFactory} */
export function createEditor(area, host) {
  const view = new EditorView({
    doc: area.value,
    extensions: [
      EditorView.cspNonce.of(document.querySelector("script")?.nonce ?? ""),
      EditorView.contentAttributes.of({
        "aria-label": area.getAttribute("aria-label") ?? "",
        "aria-describedby": area.getAttribute("aria-describedby") ?? "",
        tabindex: "0",
      }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) host.onEdit();
        if (update.selectionSet) host.onMove();
      }),
      EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      lineNumbers(),
      history(),
      goLanguage,
      syntaxHighlighting(classHighlighter),
      indentUnit.of("\t"),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      autocompletion({ override: [completionSource(host)], icons: false }),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
    ],
  });
  const focused = document.activeElement === area;
  area.replaceWith(view.dom);
  if (focused) view.focus();

  return {
    text: () => view.state.doc.toString(),
    cursor: () => view.state.selection.main.head,
    replace: (from, to, insert) => view.dispatch({ changes: { from, to, insert } }),
    select(from, to) {
      view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
      view.focus();
    },
    mark: (marks) => view.dispatch(setDiagnostics(view.state, marks.map((mark) => ({ ...mark, severity: "error" })))),
    indent: (outward) => (outward ? indentLess(view) : acceptCompletion(view) || insertTab(view)),
  };
}

/**
 * Left to itself, Chromium carries the selection's colour over as an inline style, which the security policy forbids.
 * @param {InputEvent} event
 * @param {EditorView} view
 */
function typeOverSelection({ inputType, data }, view) {
  const { state } = view;
  const { from, to } = state.selection.main;
  if (inputType !== "insertText" || !data || from === to) return false;
  const insert = () => state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  if (!state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, insert))) view.dispatch(insert());
  return true;
}

/**
 * @param {Host} host
 * @returns {CompletionSource}
 */
function completionSource(host) {
  return async (context) => {
    // Unasked, the menu opens only after a dot, so that Enter at the end of a name starts a line.
    const wanted = context.matchBefore(/(?:[\p{L}_][\p{L}\p{N}_]*|[)\]])\.[\p{L}\p{N}_]*/u);
    if (!context.explicit && (!wanted || context.tokenBefore(["LineComment", "BlockComment", "String"]))) return null;
    const { from, symbols } = await host.complete(context.state.doc.toString(), context.pos);
    const options = symbols.map(({ name, kind, declaration, doc }) => ({
      label: name,
      detail: kind,
      info: [declaration, doc].filter(Boolean).join("\n\n"),
    }));
    const typed = context.state.sliceDoc(from, context.pos);
    return { from, options, validFor: (text) => text.startsWith(typed) && /^[\p{L}\p{N}_]*$/u.test(text) };
  };
}

/**
 * Colours a listing in place.
 * @param {Element} listing
 */
export function highlight(listing) {
  const code = listing.textContent ?? "";
  listing.replaceChildren();
  highlightCode(
    code,
    (listing.matches(".language-cpp") ? cppLanguage : goLanguage).parser.parse(code),
    classHighlighter,
    (textContent, className) => listing.append(Object.assign(document.createElement("span"), { textContent, className })),
    () => listing.append("\n"),
  );
}
