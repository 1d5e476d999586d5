session:
  state: {tasks: []}
steps:
  - open: /tasks
  - expect: {text: No tasks here}
  - fill: {label: New task, with: Begin}
  - press: Enter
  - expect: {testid: remaining, has_text: 1 task left}
