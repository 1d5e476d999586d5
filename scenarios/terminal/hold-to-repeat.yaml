# A held key sends at once, again after 400 ms and then every 80 ms, until it is let go.
steps:
  - open: /terminal
  - click: {testid: terminal}
  - type: git status --short
  - expect: {testid: terminal, has_text: git status --short}
  - long_press: {role: button, name: Backspace, for: 900ms}
  - advance: 2s
  - expect: {socket: /term, body: "\x7f", count: 8}
  - click: {role: button, name: Enter}
  - expect: {testid: terminal, has_text: On branch fix/double-charge}
