# The README's loop.
tags: media
devices: 1200x740
steps:
  - open: /
  - film:
      frame: window
      backdrop: dusk
      margin: 56
      typing: 50ms
      size: 1120
      outputs: [{path: docs/media/loop.webp, quality: 76}]
  - pause: 500ms
  - caption: A scenario drives your real client
  - camera: {role: region, name: Approval needed, padding: 60}
  - click: {role: button, name: Approve}
  - caption: A fictional backend streams the reply
  - expect: {testid: status, has_text: Done}
  - pause: 500ms
  - fill: {label: Message, with: Add a test for refunds}
  - click: {role: button, name: Send}
  - caption: One clock, stepped a frame at a time
  - camera: reset
  - expect: {role: log, has_text: run the whole suite again.}
  - pause: 900ms
  - caption: ""
  - pause: 500ms
