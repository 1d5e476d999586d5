matrix: {app: [react, vue, angularjs, backbone, emberjs, knockoutjs, vanillajs]}
steps:
  - open: /examples/${app}/
  - flow: {file: _add, with: {title: Buy milk}}
  - flow: {file: _add, with: {title: Walk the dog}}
  - expect: {css: "#todo-count", has_text: 2 items left}
  - click: {role: checkbox, within: {css: "#todo-list li", has_text: Buy milk}}
  - expect: {css: "#todo-count", has_text: 1 item left}
  - click: {role: link, name: Active}
  - expect: {text: Buy milk, visible: false}
  - click: {role: link, name: Completed}
  - expect: {text: Walk the dog, visible: false}
  - click: {role: link, name: All}
  - click: {css: "#clear-completed"}
  - expect: {css: "#todo-list li", count: 1}
