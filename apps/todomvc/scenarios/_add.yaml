params: [title]
steps:
  - fill: {placeholder: "What needs to be done?", with: "${title}"}
  - press: Enter
  - expect: {text: "${title}"}
