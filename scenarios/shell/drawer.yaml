devices: [phone-small, phone-notch, tablet]
steps:
  - open: /
  - expect: {role: link, name: Tasks, visible: false}
  - click: {role: button, name: Open menu}
  - expect: {role: link, name: Tasks, inside: safe_area}
  - audit: {tap_size: 44}
  - click: {role: link, name: Tasks}
  - expect: {url: /tasks}
  - expect: {role: link, name: Tasks, visible: false}
