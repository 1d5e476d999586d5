steps:
  - open: /tasks
  - click: {role: checkbox, name: Upgrade the router}
  - expect: {request: PATCH /api/tasks/4, json: {done: true}}
  - expect: {testid: remaining, has_text: 3 tasks left}
  - click: {role: radio, name: Done}
  - expect: {css: .task, count: 3}
  - expect: {role: checkbox, name: Upgrade the router}
  - click: {role: radio, name: Open}
  - expect: {role: checkbox, name: Upgrade the router, visible: false}
