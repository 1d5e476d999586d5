# The other half of the README's first picture.
tags: media
devices: phone-notch
emulate: {scheme: dark}
steps:
  - open: /tasks
  - fill: {label: New task, with: Review the refund test}
  - keyboard: show
  - still: {name: hero-phone, frame: phone}
