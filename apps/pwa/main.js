import { registerSW } from "virtual:pwa-register";

const [button, output, notice] = document.querySelectorAll("button, output, p");
registerSW({ onOfflineReady: () => (notice.textContent = "Ready to work offline") });

button.addEventListener("click", async () => {
  output.textContent = "Loading";
  const reply = await fetch("/api/forecast").catch(() => undefined);
  output.textContent = reply ? (await reply.json()).sky : "No forecast";
});
