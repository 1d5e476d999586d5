steps:
  - open: /settings
  - fill: {label: Display name, with: " "}
  - expect: {text: Enter a name}
  - expect: {role: button, name: Save, enabled: false}
  - press: Enter
  - expect: {request: PATCH /api/me, count: 0}
