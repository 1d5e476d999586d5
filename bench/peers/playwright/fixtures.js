// What the generated spec imports: `test`, with the session mocked through `route` and `routeWebSocket`.
import { test as base } from "@playwright/test";
import { Backend } from "../backend.js";

export { expect } from "@playwright/test";

export const testWith = (project) =>
  base.extend({
    backend: [
      async ({ page }, use) => {
        const backend = await Backend.start(project);
        await page.route("**/api/**", async (route, request) => {
          const asked = { method: request.method(), url: new URL(request.url()), body: request.postData() };
          await route.fulfill(await backend.answer(asked));
        });
        await page.routeWebSocket(/./, (socket) => {
          const peer = {
            path: new URL(socket.url()).pathname,
            send: (data) => socket.send(data),
            close: () => socket.close(),
          };
          socket.onMessage((data) => peer.onmessage?.(data));
          backend.connect(peer);
        });
        await use(backend);
        backend.stop();
      },
      { auto: true },
    ],
  });

/** Prints how long `step` took, for the benchmark to read. */
export async function timed(label, step) {
  const started = performance.now();
  await step();
  console.log(`\ntimed ${JSON.stringify([label, performance.now() - started])}`);
}
