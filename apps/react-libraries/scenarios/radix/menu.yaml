devices: [phone, desktop]
steps:
  - open: /radix
  - click: {role: button, name: Actions}
  - expect: {role: menu, below: {text: Actions}, gap: 8, inside: viewport}
  - click: {role: menuitem, name: Archive}
  - expect: {text: Archived}
  - expect: {text: Archived, visible: false, in: 6s}
