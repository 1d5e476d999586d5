import { createRoot } from "react-dom/client";

const { default: Page } = await import(`./${location.pathname.slice(1)}-page.jsx`);
createRoot(document.getElementById("root")).render(<Page />);
