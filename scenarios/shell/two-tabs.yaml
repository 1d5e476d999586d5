# Both tabs talk to one session, so each sees the reply.
devices: [desktop]
steps:
  - open: /agents/3
  - new_tab: /agents/3
  - fill: {label: Message, with: Now the receipts}
  - press: Enter
  - tab: 0
  - expect: {role: log, has_text: run the whole suite again.}
