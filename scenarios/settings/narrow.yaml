devices: [phone, phone-small]
matrix: {locale: [en-US, ko-KR]}
steps:
  - open: /settings
  - expect: {css: .themes label, count: 3, inside: viewport, lines: 1}
  - expect: {css: .segments label, lines: 1, height: {min: 44}}
  - audit: {tap_size: 44}
