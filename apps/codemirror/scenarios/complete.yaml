steps:
  - open: /
  - click: {role: textbox}
  - type: "const greeting = 1;\ngree"
  - click: {role: option, name: greeting}
  - expect: {css: .cm-line, texts: ["const greeting = 1;", greeting]}
  - press: Control+z
  - expect: {css: .cm-line, texts: ["const greeting = 1;", gree]}
