import { javascript } from "@codemirror/lang-javascript";
import { basicSetup, EditorView } from "codemirror";

const doc = Array.from({ length: 5000 }, (_, index) => `const value${index + 1} = ${index + 1};`).join("\n");
void new EditorView({
  doc: location.hash === "#long" ? doc : "",
  extensions: [basicSetup, javascript()],
  parent: document.body,
});
