devices: [desktop]
emulate: {timezone: Asia/Seoul}
steps:
  - open: /
  - expect: {css: time, texts: [{regex: ^6:35\sPM$}, {regex: ^6:40\sPM$}]}
