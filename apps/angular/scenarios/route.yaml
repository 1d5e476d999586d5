steps:
  - open: /
  - click: {role: link, name: Beagle}
  - expect: {role: heading, name: Beagle}
  - advance: 1m
  - expect: {text: Seen for 60 s, in: 0s}
  - reload
  - expect: {role: heading, name: Beagle}
  - back
  - expect: {label: Search}
