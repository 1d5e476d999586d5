steps:
  - flow: _install
  - offline
  - reload
  - click: {text: Refresh}
  - expect: {text: Sunny}
