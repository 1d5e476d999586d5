devices: [phone, desktop]
steps:
  - open: /radix
  - click: {role: button, name: Order}
  - click: {role: combobox, name: Size}
  - click: {role: option, name: Large}
  - expect: {role: combobox, has_text: Large, focused: true}
  - press: Escape
  - expect: {role: dialog, visible: false}
  - expect: {role: button, name: Order, focused: true}
