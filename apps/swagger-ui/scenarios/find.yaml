devices: [phone, desktop]
steps:
  - open: /
  - click: {text: Find a pet}
  - click: {role: button, name: Try it out}
  - click: {role: button, name: Execute}
  - expect: {css: .validation-errors, has_text: Required field is not provided}
  - fill: {placeholder: id, with: 1}
  - advance: 500ms  # the field is debounced
  - click: {role: button, name: Execute}
  - expect: {css: .live-responses-table, has_text: '"name": "Rex"'}
