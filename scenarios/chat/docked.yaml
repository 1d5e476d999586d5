# On a short phone the approval stays by the composer while the conversation scrolls.
devices: [phone-small, phone-landscape]
steps:
  - open: /
  - scroll: {role: log, to: top}
  - expect: {role: region, name: Approval needed, inside: safe_area, above: {css: .composer}, gap: {max: 12}}
  - expect: {role: log, height: {min: 120}}
  - audit: {tap_size: 44}
