steps:
  - open: /virtual
  - wheel: {role: list, by: {y: 600}}
  - expect: {text: Row 0, visible: false}
  - click: {role: button, name: Jump}
  - expect: {text: Row 5000, inside: {role: list}}
  - scroll: {role: list, to: bottom}
  - expect: {text: Row 9995}
