session:
  routes:
    GET /api/me: {status: 401}
steps:
  - open: /tasks
  - expect: {role: heading, name: You are signed out}
