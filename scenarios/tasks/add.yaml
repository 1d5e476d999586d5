steps:
  - open: /tasks
  - expect: {testid: remaining, has_text: 4 tasks left}
  - fill: {label: New task, with: Buy milk}
  - click: {role: button, name: Add}
  - expect: {request: POST /api/tasks, json: {title: Buy milk, done: false}}
  - expect: {testid: remaining, has_text: 5 tasks left}
  - reload
  - expect: {text: Buy milk}
