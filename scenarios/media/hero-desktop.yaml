# One half of the README's first picture, which `[[compose]]` in backlot.toml puts together.
tags: media
devices: 1280x800
steps:
  - open: /
  - expect: {role: button, name: Approve}
  - still: {name: hero-desktop, frame: window}
