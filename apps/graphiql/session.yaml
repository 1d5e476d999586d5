state:
  books: [{title: Middlemarch, year: 1871}]
handlers: session.js
