# iOS shrinks only the visual viewport, and Android the whole layout.
devices: [phone-small, phone-notch, phone-landscape, android, tablet]
steps:
  - open: /
  - remember: {as: composer, css: .composer}
  - click: {label: Message}
  - keyboard: show
  - expect: {css: .composer, inside: above_keyboard, below: {css: header}}
  - expect: {role: log, scroll: bottom}
  - keyboard: hide
  - expect: {unchanged: composer}
