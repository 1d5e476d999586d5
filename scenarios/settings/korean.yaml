devices: [phone-small, desktop]
matrix: {scheme: [light, dark]}
steps:
  - open: /settings
  - expect: {request: GET /assets/noto-sans-kr-*, count: 0}
  - check: {role: radio, name: Korean}
  - expect: {title: 설정 · Tandem}
  - expect: {css: html, attribute: {lang: ko}}
  - expect: {request: GET /assets/noto-sans-kr-*}
  - open: /
  - expect: {role: heading, name: 승인이 필요합니다, lines: 1}
  - expect: {role: button, name: 승인, inside: viewport, truncated: false}
  - audit: {tap_size: 44}
