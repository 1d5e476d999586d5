steps:
  - open: /motion
  - advance: 1s
  - expect: {text: The end, visible: false}
  - scroll: bottom
  - expect: {text: The end, style: {opacity: 1}}
