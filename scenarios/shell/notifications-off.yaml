session:
  state: {me: {notify: false}}
steps:
  - open: /agents/2
  - emit: {to: /ws, data: {type: notice, text: Basil opened a pull request}}
  - emit: {to: /ws, data: {type: status, agent: 2, status: done}}
  - expect: {testid: status, has_text: Done}
  - expect: {role: status, visible: false, in: 0s}
