# Text reflows when its font arrives, and the conversation must still be at its end.
devices: [phone, phone-small]
steps:
  - hold: GET /assets/*.woff2
  - open: /
  - expect: {role: log, scroll: bottom}
  - remember: {as: composer, css: .composer}
  - release: GET /assets/*.woff2
  - expect: {js: "[...document.fonts].some((font) => font.family === 'Inter' && font.status === 'loaded')"}
  - expect: {role: log, scroll: bottom, in: 0s}
  - expect: {unchanged: composer}
