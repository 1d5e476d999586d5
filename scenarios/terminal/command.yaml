steps:
  - open: /terminal
  - expect: {testid: terminal, has_text: ~/shop $}
  - click: {testid: terminal}
  - press: l
  - press: s
  - press: Enter
  - expect: {testid: terminal, has_text: package.json}
