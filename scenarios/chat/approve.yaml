steps:
  - open: /
  - expect: {testid: status, has_text: Needs you}
  - click: {role: button, name: Approve}
  - expect: {request: POST /api/agents/1/approval, json: {approved: true}}
  - expect: {role: region, name: Approval needed, visible: false}
  - expect: {role: log, has_text: ready for your review.}
  - expect: {testid: status, has_text: Done}
