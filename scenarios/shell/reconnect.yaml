# The wait doubles up to 30 s, and starts over once the socket is back. None of it takes real time.
steps:
  - open: /tasks
  - refuse: /ws
  - drop: /ws
  - expect: {text: Reconnecting in 1s}
  - expect: {text: Reconnecting in 2s}
  - expect: {text: Reconnecting in 4s}
  - expect: {text: Reconnecting in 16s, in: 13s}
  - expect: {text: Reconnecting in 30s, in: 17s}
  - admit: /ws
  - click: {role: button, name: Retry now}
  - expect: {role: alert, visible: false, in: 0s}
  - drop: /ws
  - expect: {text: Reconnecting in 1s, in: 0s}
  - expect: {role: alert, visible: false, in: 1100ms}
