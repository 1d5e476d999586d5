import { VitePWA } from "vite-plugin-pwa";

const forecast = {
  urlPattern: /\/api\/forecast/,
  handler: "NetworkFirst",
  options: { cacheName: "forecast", networkTimeoutSeconds: 3, expiration: { maxAgeSeconds: 3600 } },
};

export default {
  plugins: [VitePWA({ manifest: { name: "Forecast" }, workbox: { clientsClaim: true, runtimeCaching: [forecast] } })],
};
