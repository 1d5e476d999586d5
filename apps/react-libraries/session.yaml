routes:
  GET /api/stock:
    sequence: [{json: 3}, {json: 2}, {json: 1}]
