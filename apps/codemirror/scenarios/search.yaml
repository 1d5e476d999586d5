steps:
  - open: /#long
  - click: {text: value1}
  - press: Control+f
  - type: "value4321\n"
  - expect: {css: .cm-searchMatch-selected, has_text: value4321, inside: {css: .cm-scroller}}
  - scroll: {css: .cm-scroller, to: bottom}
  - expect: {text: "const value5000 = 5000;"}
