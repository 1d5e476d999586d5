# A tick shows at once, and is taken back when the server refuses it.
session:
  routes:
    PATCH /api/tasks/:id: {after: 1s, status: 409}
steps:
  - open: /tasks
  - click: {role: checkbox, name: Write the release notes}
  - expect: {testid: remaining, has_text: 3 tasks left, in: 0s}
  - expect: {role: alert, has_text: Could not save}
  - expect: {testid: remaining, has_text: 4 tasks left}
