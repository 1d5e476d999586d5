session:
  routes: {GET /api/stock: {status: 500}}
steps:
  - open: /query
  - advance: 6900ms
  - expect: {text: "pending, fetching", in: 0s}
  - expect: {text: "error, idle"}
  - expect: {request: GET /api/stock, count: 4}
