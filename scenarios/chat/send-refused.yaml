# What was typed is not lost when the server refuses it.
session:
  routes:
    POST /api/agents/:id/messages: {after: 2s, status: 503}
steps:
  - open: /agents/2
  - fill: {label: Message, with: Are you there?}
  - press: Enter
  - expect: {role: alert, has_text: Message not sent}
  - expect: {js: "document.querySelector('textarea').value", equals: Are you there?}
