# Events for every agent share one socket.
steps:
  - open: /agents/2
  - emit: {to: /ws, data: {type: approval, agent: 4, approval: {id: 2, command: git push --force, reason: History was rewritten.}}}
  - emit: {to: /ws, data: {type: delta, agent: 2, message: 2, text: " It works."}}
  - expect: {role: log, has_text: It works.}
  - expect: {role: region, name: Approval needed, visible: false, in: 0s}
  - emit: {to: /ws, data: {type: approval, agent: 2, approval: {id: 3, command: npm run reindex, reason: It takes a minute.}}}
  - expect: {role: region, name: Approval needed, has_text: npm run reindex}
