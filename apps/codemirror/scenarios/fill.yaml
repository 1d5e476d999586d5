steps:
  - open: /
  - fill: {role: textbox, with: "let a;"}
  - fill: {role: textbox, with: "let b;"}
  - compose: {with: [ㅎ, 하, 한]}
  - expect: {css: .cm-line, texts: ["let b;한"]}
