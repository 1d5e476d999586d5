devices: [phone-small, phone, phone-notch, phone-landscape, android, tablet, laptop, desktop-wide]
matrix: {image: [Checkout page, Request timeline]} # four times as tall as wide, and the reverse
steps:
  - open: /images
  - click: {role: button, name: "${image}"}
  - expect:
      role: img
      name: "${image}"
      inside: safe_area
      centered: {css: .viewer-stage}
      not_overlapping: {css: .viewer-bar}
  - expect:
      js: |
        [document.querySelector(".viewer img")].map(({ width, height }) => Math.round(Math.max(width / height, height / width)))
      equals: [4]
  - audit: {tap_size: 44}
