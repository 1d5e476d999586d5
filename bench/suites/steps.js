// A case is `{ name, device, steps }`. Its steps are Backlot's, and each peer has a translation of them.

/** Backlot's presets of the same names. */
export const DEVICES = {
  phone: { width: 390, height: 844, scale: 1, touch: true },
  desktop: { width: 1440, height: 900, scale: 1, touch: false },
};

export const open = (path) => ({ open: path });
export const click = (role, name) => ({ click: { role, name } });
export const fill = (label, text) => ({ fill: { label, with: text } });
export const expect = (check) => ({ expect: check });

/** The app now waits this long on a timer. Only a peer whose clock is driven by hand acts on it. */
export const appWaits = (ms) => ({ appWaits: ms });

export const showSidebar = (device) => (device === "phone" ? [click("button", "Open menu")] : []);
export const goTo = (device, link) => [...showSidebar(device), click("link", link)];

/** Each flow on each device, `rounds` times over with other data, in an order whose first few are varied. */
export function casesOf(flows, rounds) {
  const devices = Object.keys(DEVICES);
  return Array.from({ length: rounds * devices.length }, (_, pass) =>
    Object.entries(flows).map(([flow, steps], index) => {
      const [round, device] = [Math.floor(pass / devices.length), devices[(pass + index) % devices.length]];
      return { name: `${flow}-${device}-${round}`, device, steps: steps({ device, round }) };
    }),
  ).flat();
}
