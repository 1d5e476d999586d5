# Workbox leaves this rejection unhandled in its worker.
allow: [{error: no-response}]
steps:
  - flow: _install
  - offline
  - advance: 2h
  - click: {text: Refresh}
  - expect: {text: No forecast}
