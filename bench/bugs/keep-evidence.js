// Renews the run that the README's picture of the viewer shows: the example with one bug planted.
// usage: node bench/bugs/keep-evidence.js && backlot media
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { readReport } from "../lib/backlot.js";
import { exampleProject } from "../lib/project.js";
import { backlotBinary, ROOT, run, scratchFolder, write } from "../lib/tools.js";
import { BUGS } from "./list.js";

const CASE = "tasks/delete@phone";
const kept = join(ROOT, "scenarios/media/evidence");

const { folder } = await exampleProject(scratchFolder(), BUGS["undo-still-deletes"]);
cpSync(join(ROOT, "scenarios"), join(folder, "scenarios"), { recursive: true });
rmSync(join(folder, "scenarios/media"), { recursive: true });
await run([backlotBinary(), "run", "tasks"], { cwd: folder, exits: [1] });

const { evidence } = readReport(folder).cases.find(({ id }) => id === CASE);
const routes = {};
rmSync(kept, { recursive: true, force: true });
for (const path of ["index.html", ...evidence.filter((name) => /\.(js|jpg|png)$/.test(name))]) {
  const file = path.split("/").at(-1);
  cpSync(join(folder, "evidence", path), join(kept, file));
  routes[`GET /evidence/${path}`] = { file };
}
const flow = { steps: [{ session: { routes } }, { open: `/evidence/index.html#case=${CASE}` }] };
write(
  join(kept, "_open.yaml"),
  `# Written, like the files beside it, by bench/bugs/keep-evidence.js.\n${stringify(flow)}`,
);
