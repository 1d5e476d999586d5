steps:
  - open: /
  - click: {css: .graphiql-query-editor .view-lines}
  - type: "{ bo"
  - expect: {css: .suggest-widget, has_text: books}
  - press: Enter
  - type: " { title"
  - press: Control+Enter
  - expect: {css: .result-window, has_text: Middlemarch}
