# A reply that streams in does not pull back a reader who has scrolled up.
devices: [phone-small, phone-landscape]
steps:
  - open: /
  - click: {role: button, name: Approve}
  - expect: {role: log, has_text: The migration, scroll: bottom}
  - scroll: {role: log, to: top}
  - expect: {role: log, has_text: ready for your review., scroll: top}
