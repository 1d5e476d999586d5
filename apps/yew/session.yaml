routes:
  GET /api/greeting: {after: 1s, text: Good morning}
