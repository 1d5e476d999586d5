# The reply to an earlier query arrives last, and must not replace the newer results.
devices: [desktop]
steps:
  - open: /tasks
  - hold: GET /api/search?q=router
  - fill: {role: searchbox, with: router}
  - expect: {request: GET /api/search?q=router}
  - fill: {role: searchbox, with: timeline}
  - expect: {role: link, name: Request timeline}
  - release: GET /api/search?q=router
  - expect: {role: link, name: Request timeline, in: 0s}
