steps:
  - open: /tasks
  - expect: {css: .task, count: 6}
  - emit: {to: /ws, data: {type: notice, text: Basil opened a pull request}}
  - expect: {role: status, has_text: Basil opened a pull request}
  - click: {role: button, name: Dismiss}
  - expect: {role: status, visible: false, in: 0s}
