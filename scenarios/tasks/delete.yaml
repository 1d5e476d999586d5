# The server hears of a deletion only once the chance to undo it has passed.
steps:
  - open: /tasks
  - click: {role: button, name: Actions for Write the release notes}
  - click: {role: menuitem, name: Delete}
  - expect: {css: .task, count: 5}
  - click: {role: button, name: Undo}
  - advance: 10s
  - expect: {request: DELETE /api/tasks/:id, count: 0}
  - expect: {css: .task, count: 6}
  - click: {role: button, name: Actions for Write the release notes}
  - click: {role: menuitem, name: Delete}
  - expect: {request: DELETE /api/tasks/5}
  - reload
  - expect: {css: .task, count: 5}
