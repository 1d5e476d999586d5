// Bugs to plant in the example app, one at a time. Each replaces `from` with `to` in one file of fixtures/workspace.
export const BUGS = {
  "count-includes-done": {
    file: "src/tasks/TasksPage.tsx",
    from: "list.filter((task) => !task.done).length",
    to: "list.length",
  },
};
