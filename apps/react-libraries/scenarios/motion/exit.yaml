steps:
  - open: /motion
  - expect: {text: Arrived}
  - click: {role: button, name: One}
  - advance: 500ms
  - expect: {role: button, count: 3, in: 0s}
  - expect: {role: button, count: 2}
  - click: {role: button, name: Three}
  - expect: {role: button, texts: [Two]}
