devices: [phone-small, phone-notch, android]
steps:
  - open: /tasks
  - long_press: {text: Rotate the staging keys, for: 300ms}
  - expect: {role: menu, visible: false, in: 0s}
  - long_press: {css: .owner, nth: -1}
  - expect: {role: menu, name: Upgrade the router, inside: safe_area}
  - expect: {role: menuitem, texts: [Duplicate, Copy title, Delete], height: {min: 44}}
  - click: {role: menuitem, name: Duplicate}
  - expect: {role: checkbox, name: Upgrade the router, count: 2}
