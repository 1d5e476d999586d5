steps:
  - open: /tasks
  - offline
  - fill: {label: New task, with: Buy milk}
  - press: Enter
  - expect: {text: Could not save}
  - online
  - press: Enter
  - expect: {text: Buy milk}
  - expect: {state: /tasks/6/title, equals: Buy milk}
