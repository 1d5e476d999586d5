routes:
  GET /api/forecast: {json: {sky: Sunny}}
