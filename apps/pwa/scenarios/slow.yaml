description: The service worker gives the network three seconds, then answers from its cache.
steps:
  - flow: _install
  - hold: /api/forecast
  - click: {text: Refresh}
  - advance: 2900ms
  - expect: {text: Loading, in: 0s}
  - expect: {text: Sunny, in: 200ms}
