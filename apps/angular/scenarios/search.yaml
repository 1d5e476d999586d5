steps:
  - open: /
  - expect: {role: link, texts: [Beagle, Endurance]}
  - type: {label: Search, with: end, delay: 100ms}
  - expect: {role: link, texts: [Endurance]}
  - expect: {request: GET /api/ships, count: 2}
