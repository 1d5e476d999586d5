// Each step and check once, on the 20,000 elements of sites/large.
import { click, expect, fill, open } from "./steps.js";

const STEPS = {
  "expect role and name": expect({ role: "button", name: "Ship 3500" }),
  "expect text": expect({ text: "Order 3000" }),
  "expect label": expect({ label: "Customer" }),
  "expect placeholder": expect({ placeholder: "Name" }),
  "expect count": expect({ css: "li", count: 4000 }),
  "expect absent": expect({ text: "Order 4000", visible: false }),
  "expect js": expect({ js: "document.title", equals: "Orders" }),
  fill: fill("Customer", "Ada"),
  press: { press: "End" },
  "click by role": click("button", "Ship 2000"),
  "expect has_text": expect({ testid: "last", has_text: "click Ship 2000" }),
  "click by text": { click: { text: "Ship 2001" } },
  "click by css": { click: { css: "li:nth-child(2003) button" } },
};

const timed = Object.entries(STEPS).map(([name, step]) => ({ ...step, timed: `20,000 nodes: ${name}` }));

export const largePage = [{ name: "steps", device: "desktop", steps: [open("/"), expect({ css: "h1" }), ...timed] }];
