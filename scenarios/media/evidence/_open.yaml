# Written, like the files beside it, by bench/bugs/keep-evidence.js.
steps:
  - session:
      routes:
        GET /evidence/index.html:
          file: index.html
        GET /evidence/cases/tasks/delete@phone/failure.png:
          file: failure.png
        GET /evidence/cases/tasks/delete@phone/view.js:
          file: view.js
        GET /evidence/cases/tasks/delete@phone/steps/001.jpg:
          file: 001.jpg
        GET /evidence/cases/tasks/delete@phone/steps/002-input.jpg:
          file: 002-input.jpg
        GET /evidence/cases/tasks/delete@phone/steps/002.jpg:
          file: 002.jpg
        GET /evidence/cases/tasks/delete@phone/steps/003-input.jpg:
          file: 003-input.jpg
        GET /evidence/cases/tasks/delete@phone/steps/003.jpg:
          file: 003.jpg
        GET /evidence/cases/tasks/delete@phone/steps/004.jpg:
          file: 004.jpg
        GET /evidence/cases/tasks/delete@phone/steps/005-input.jpg:
          file: 005-input.jpg
        GET /evidence/cases/tasks/delete@phone/steps/005.jpg:
          file: 005.jpg
        GET /evidence/cases/tasks/delete@phone/steps/006.jpg:
          file: 006.jpg
        GET /evidence/cases/tasks/delete@phone/replay.js:
          file: replay.js
  - open: /evidence/index.html#case=tasks/delete@phone
