# Enter belongs to the input method while it composes, and Shift+Enter breaks the line.
steps:
  - open: /agents/2
  - compose: {label: Message, with: [ㅎ, 하, 한], commit: false}
  - press: Enter
  - expect: {request: POST /api/agents/2/messages, count: 0}
  - compose: {with: [ㄱ, 그, 글]}
  - press: Shift+Enter
  - type: ok
  - expect: {label: Message, value: "한글\nok"}
  - press: Enter
  - expect: {request: POST /api/agents/2/messages, json: {text: "한글\nok"}}
  - expect: {label: Message, value: ""}
