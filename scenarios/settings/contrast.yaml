# Quiet text is still readable in both schemes: at least 4.5:1 against the page, as WCAG asks.
devices: [desktop]
matrix: {scheme: [light, dark]}
init: {file: contrast.js}
steps:
  - open: /
  - expect: {js: "contrast('time', 'main') >= 4.5"}
  - expect: {js: "contrast('.message p', 'main') >= 4.5"}
