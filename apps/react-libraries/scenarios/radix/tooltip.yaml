steps:
  - open: /radix
  - hover: {role: button, name: Help}
  - advance: 600ms
  - expect: {role: tooltip, visible: false, in: 0s}
  - expect: {role: tooltip, has_text: Press F1}
