steps:
  - open: /query
  - expect: {text: 3 in stock}
  - advance: 1m
  - expect: {text: 2 in stock}
  - offline
  - advance: 5m
  - expect: {request: GET /api/stock, count: 2}
  - online
  - expect: {text: 1 in stock}
