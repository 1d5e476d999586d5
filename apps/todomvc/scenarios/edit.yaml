matrix: {app: [react, vue, angularjs, backbone, emberjs, knockoutjs, vanillajs]}
steps:
  - open: /examples/${app}/
  - flow: {file: _add, with: {title: Buy milk}}
  - double_click: {text: Buy milk}
  - fill: {css: .editing .edit, with: Buy oat milk}
  - press: Enter
  - expect: {text: Buy oat milk}
  - advance: 1s  # Knockout saves at most twice a second
  - reload
  - hover: {text: Buy oat milk}
  - click: {css: .destroy}
  - expect: {css: "#todo-list li", count: 0}
