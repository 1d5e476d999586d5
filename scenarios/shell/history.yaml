devices: [desktop]
steps:
  - open: /
  - click: {role: link, name: Basil}
  - click: {role: link, name: Images}
  - back
  - expect: {title: Basil · Tandem}
  - expect:
      aria: |
        - navigation "Agents"
          - link "Juniper"
          - link "Basil" [current]
  - forward
  - expect: {url: /images}
