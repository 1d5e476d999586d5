routes:
  # The AngularJS app asks whether there is a server, and otherwise uses localStorage.
  GET /api: {status: 404}
