/** The WCAG contrast ratio of one element's text against another's background. */
globalThis.contrast = (text, background) => {
  const luminance = (selector, property) => {
    const channels = getComputedStyle(document.querySelector(selector))[property].match(/[\d.]+/g);
    const linear = channels.map((value) =>
      value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
  };
  const ratio = luminance(text, "color") / luminance(background, "backgroundColor");
  return Math.max(ratio, 1 / ratio);
};
