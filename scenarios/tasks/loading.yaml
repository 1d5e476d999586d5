steps:
  - hold: GET /api/tasks
  - open: /tasks
  - expect: {text: Loading…}
  - release: GET /api/tasks
  - expect: {css: .task, count: 6}
