devices: [desktop]
permissions: [clipboard-read, clipboard-write]
steps:
  - open: /tasks
  - right_click: {text: Write the release notes}
  - press: ArrowDown
  - expect: {role: menuitem, name: Copy title, focused: true}
  - press: Enter
  - expect: {role: status, has_text: Copied}
  - expect: {clipboard: Write the release notes}
