description: MSW answers what it has a handler for, on the page's clock, and the session gets the rest.
steps:
  - open: /
  - expect: {css: p, texts: [From the session], in: 0s}
  - advance: 1900ms
  - expect: {css: p, count: 1, in: 0s}
  - expect: {text: From MSW}
  - reload
  - expect: {css: p, texts: [From the session, From MSW]}
