devices: [phone-small, phone-notch, phone-landscape, tablet, desktop]
matrix: {page: [tasks, terminal, images]}
steps:
  - open: "/${page}"
  - expect: {text: Loading…, visible: false}
  - expect: {css: h1, inside: safe_area, lines: 1}
  - audit: {tap_size: 44}
