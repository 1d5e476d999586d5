# The saved theme is the opposite of the system's, and no frame may show the wrong one.
storage: {theme: dark}
steps:
  - always: {css: html, style: {color-scheme: dark}}
  - open: /settings
  - expect: {role: radio, name: Dark, checked: true}
  - reload
  - expect: {css: html, style: {background-color: "#0c0d12"}}
