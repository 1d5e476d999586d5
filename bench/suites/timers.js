// 16 cases in which the example app waits: a debounce, a toast, a back-off and a streamed reply.
import { appWaits, casesOf, click, expect, fill, open, showSidebar } from "./steps.js";

export const timers = casesOf(
  {
    debounce: ({ device }) => [
      open("/tasks"),
      ...showSidebar(device),
      ...[
        ["router", "Indigo: Upgrade the router"],
        ["timeline", "Request timeline"],
        ["emails", "Saffron: Translate the emails"],
      ].flatMap(([query, hit]) => [
        { fill: { role: "searchbox", with: query } },
        appWaits(300),
        expect({ role: "link", name: hit }),
      ]),
    ],
    toast: ({ round }) => [
      open("/settings"),
      fill("Display name", `Grace ${round}`),
      click("button", "Save"),
      expect({ text: "Settings saved" }),
      appWaits(4000),
      expect({ text: "Settings saved", visible: false }),
    ],
    "back-off": () => [
      open("/tasks"),
      expect({ css: ".task", count: 6 }),
      { refuse: "/ws" },
      { drop: "/ws" },
      expect({ text: "Reconnecting in 1s" }),
      appWaits(1000),
      expect({ text: "Reconnecting in 2s" }),
      appWaits(2000),
      expect({ text: "Reconnecting in 4s" }),
      { admit: "/ws" },
      appWaits(4000),
      expect({ role: "alert", visible: false }),
    ],
    stream: ({ round }) => [
      open("/agents/3"),
      expect({ role: "log", has_text: "All six are translated" }),
      fill("Message", `Check template ${round}`),
      click("button", "Send"),
      expect({ testid: "status", has_text: "Working" }),
      appWaits(2500),
      expect({ role: "log", has_text: "run the whole suite again." }),
      expect({ testid: "status", has_text: "Done" }),
    ],
  },
  2,
);
