# A toast stays below the header and in sight, with the keyboard up and on a phone held sideways.
devices: [phone-small, phone-notch, phone-landscape, android]
steps:
  - open: /agents/2
  - click: {label: Message}
  - keyboard: show
  - emit: {to: /ws, data: {type: notice, text: Saffron opened a pull request}}
  - expect: {role: status, below: {css: header}, inside: above_keyboard}
  - expect: {role: status, inside: safe_area, not_overlapping: {css: .composer}}
