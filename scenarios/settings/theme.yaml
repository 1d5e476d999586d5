steps:
  - open: /settings
  - click: {role: radio, name: Dark}
  - expect: {js: "getComputedStyle(document.documentElement).colorScheme", equals: dark}
  - reload
  - expect: {js: "getComputedStyle(document.documentElement).colorScheme", equals: dark}
