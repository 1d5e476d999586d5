steps:
  - open: /images
  - click: {role: button, name: Checkout page}
  - expect: {role: img, name: Checkout page}
  - click: {role: button, name: Next}
  - expect: {role: dialog, name: Request timeline, has_text: 2 / 3}
  - press: Escape
  - expect: {role: dialog, visible: false}
