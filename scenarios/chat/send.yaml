# A message is posted, and the reply streams in a word at a time.
steps:
  - open: /agents/2
  - fill: {label: Message, with: Add a test for empty queries}
  - click: {role: button, name: Send}
  - expect: {request: POST /api/agents/2/messages, json: {text: Add a test for empty queries}}
  - expect: {text: Add a test for empty queries, within: {role: log}}
  - expect: {text: On it. I will} # on screen for 80 ms
  - expect: {role: log, has_text: run the whole suite again.}
  - expect: {testid: status, has_text: Done}
