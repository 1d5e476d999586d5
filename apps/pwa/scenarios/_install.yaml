steps:
  - open: /
  - expect: {text: Ready to work offline}
  - click: {text: Refresh}
  - expect: {text: Sunny}
