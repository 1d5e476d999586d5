description: The TypeScript compiler answers from a worker.
steps:
  - open: /
  - click: {css: .view-lines}
  - type: "Math.fl"
  - expect: {css: .suggest-widget, has_text: floor}
  - press: Enter
  - type: "(true"
  - expect: {css: .squiggly-error}
  - press: F8
  - expect: {css: .marker-widget, has_text: is not assignable}
