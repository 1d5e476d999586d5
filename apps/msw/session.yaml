routes:
  GET /api/team: {json: {name: From the session}}
