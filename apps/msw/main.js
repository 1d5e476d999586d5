import { delay, http, HttpResponse } from "msw";
import { setupWorker } from "msw/browser";

const me = http.get("/api/me", async () => {
  await delay(2000);
  return HttpResponse.json({ name: "From MSW" });
});
await setupWorker(me).start({ onUnhandledRequest: "bypass" });

for (const url of ["/api/team", "/api/me"]) {
  const { name } = await (await fetch(url)).json();
  document.body.append(Object.assign(document.createElement("p"), { textContent: name }));
}
