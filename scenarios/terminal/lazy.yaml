# xterm.js is in a chunk of its own, which no other page loads.
devices: [desktop]
steps:
  - hold: GET /assets/TerminalView-*
  - open: /tasks
  - expect: {request: GET /assets/TerminalView-*, count: 0}
  - click: {role: link, name: Terminal}
  - expect: {text: Loading…}
  - release: GET /assets/TerminalView-*
  - expect: {testid: terminal, has_text: ~/shop $}
  - drop: /term
  - expect: {testid: terminal, has_text: Connection closed}
