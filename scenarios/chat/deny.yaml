# A second press while the first is on its way sends nothing.
steps:
  - open: /
  - hold: POST /api/agents/1/approval
  - click: {role: button, name: Deny}
  - press: Enter
  - release: POST /api/agents/1/approval
  - expect: {request: POST /api/agents/1/approval, json: {approved: false}, count: 1}
  - expect: {role: log, has_text: I will leave staging alone}
