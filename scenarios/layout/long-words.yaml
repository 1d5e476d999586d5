devices: [phone-small, laptop]
session:
  state:
    tasks: [{id: 1, title: Rename PaymentProviderIdempotencyKeyRepositoryFactoryImplementation, done: false, agent: 1}]
steps:
  - open: /tasks
  - expect: {css: .task-title, truncated: false, left_of: {css: .owner}}
  - audit: {tap_size: 44}
