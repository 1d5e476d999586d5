steps:
  - open: /images
  - click: {role: button, name: Checkout page}
  - swipe: {css: .viewer-stage, direction: left, distance: 120}
  - expect: {role: dialog, name: Request timeline}
  - press: {key: ArrowLeft, times: 2}
  - expect: {role: dialog, name: Payments dashboard}
  - click: {role: button, name: Close}
  - expect: {role: button, name: Checkout page, focused: true}
