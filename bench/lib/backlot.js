// Backlot's side of a suite.
import assert from "node:assert";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { run, write } from "./tools.js";

export const readReport = (folder) => JSON.parse(readFileSync(join(folder, "evidence/report.json"), "utf8"));

export function writeScenarios({ folder }, cases) {
  rmSync(join(folder, "scenarios"), { recursive: true, force: true });
  for (const { name, device, steps, emulate = { reduced_motion: "reduce" } } of cases) {
    const own = steps.filter((step) => !step.appWaits).map(({ timed: _, ...step }) => step);
    write(
      join(folder, "scenarios", `${name}.yaml`),
      stringify({ devices: [device], emulate, steps: own }, { aliasDuplicateObjects: false }),
    );
  }
}

/** Writes the cases as scenarios, and returns a function that runs them. */
export function underBacklot({ backlot, workers }, project, cases) {
  writeScenarios(project, cases);
  return async ({ args = [], ...options } = {}) => {
    const result = await run([backlot, "run", "--workers", workers, ...args], { cwd: project.folder, ...options });
    const report = readReport(project.folder);
    assert.equal(report.cases.length, cases.length);
    return { ...result, report };
  };
}
