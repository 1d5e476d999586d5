session:
  routes:
    GET /api/agents: {status: 503, times: 1}
steps:
  - open: /
  - expect: {role: heading, name: Could not load this}
  - click: {role: button, name: Try again}
  - expect: {role: heading, name: Juniper}
