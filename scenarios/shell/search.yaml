# Typing makes one request, 300 ms after the last key.
devices: [desktop]
steps:
  - open: /tasks
  - fill: {role: searchbox, with: rou}
  - advance: 200ms
  - fill: {role: searchbox, with: router}
  - expect: {role: link, within: {role: navigation, name: Search results}, count: 2}
  - expect: {request: GET /api/search, count: 1}
  - click: {role: link, name: "Indigo: Upgrade the router"}
  - expect: {role: heading, name: Indigo}
