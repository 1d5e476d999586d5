steps:
  - open: /settings
  - fill: {label: Display name, with: Grace Okafor}
  - click: {role: button, name: Save}
  - expect: {request: PATCH /api/me, json: {name: Grace Okafor}}
  - expect: {text: Settings saved}
  - advance: 3900ms
  - expect: {text: Settings saved, in: 0s}
  - expect: {text: Settings saved, visible: false, in: 200ms}
