session:
  routes: {GET /api/ships: {times: 1, status: 503}}
steps:
  - open: /
  - advance: 1900ms
  - expect: {role: link, count: 0, in: 0s}
  - expect: {role: link, count: 2}
