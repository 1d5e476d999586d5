# The README's picture of the evidence viewer, open on a kept run of the example with a bug in it.
tags: media
devices: 1440x900
steps:
  - flow: evidence/_open
  - expect: {role: heading, has_text: tasks/delete}
  - still: {path: docs/media/viewer.png, frame: window, address: evidence/index.html, backdrop: meadow, size: 2000}
