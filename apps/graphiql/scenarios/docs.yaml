steps:
  - open: /
  - click: {role: button, name: Show Documentation Explorer}
  - click: {role: button, name: "Query : Query"}
  - expect: {text: Every book on the shelf.}
