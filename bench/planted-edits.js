// Plants seeded edits in the example, one at a time, and compares what `--changed` selects with what really fails.
// Usage: node bench/planted-edits.js PATH_TO_BACKLOT [COUNT]    (after `npm ci --prefix fixtures`)
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const repository = fileURLToPath(new URL("..", import.meta.url));
const program = resolve(process.argv[2]);
const count = Number(process.argv[3] ?? 30);

/** @type {[RegExp, string][]} */
const MUTATIONS = [
  [/ === /, " !== "],
  [/ !== /, " === "],
  [/ && /, " || "],
  [/\btrue\b/, "false"],
  [/\bfalse\b/, "true"],
  [/\bif \(!/, "if ("],
  [/\bon(Click|Change|Submit)=/, "data-$1="],
  [/\baria-label=/, "data-label="],
  [/^(\s+)return (?=\w)/, "$1throw "],
  [/\/api\//, "/apx/"],
  [/display: (flex|grid)/, "display: none"],
];

const clone = mkdtempSync(join(tmpdir(), "planted-edits-"));
/** @param {string[]} args */
const git = (...args) => execFileSync("git", args, { cwd: clone, encoding: "utf8" });
/** @param {string[]} args */
const backlot = (...args) => spawnSync(program, args, { cwd: clone, encoding: "utf8" });

/** @returns {{status: string, cases: {id: string, status: string}[]}} */
const report = () => JSON.parse(readFileSync(join(clone, "evidence/report.json"), "utf8"));

/** Every place where a mutation applies, in a seeded order. */
function sites() {
  const files = git("ls-files", "fixtures/workspace/src").trim().split("\n");
  let state = 1;
  return files
    .flatMap((file) =>
      readFileSync(join(clone, file), "utf8")
        .split("\n")
        .map((text, line) => ({ file, text, line })),
    )
    .filter(({ text }) => !/^\s*(\/\/|\/?\*)/.test(text))
    .flatMap((site) => MUTATIONS.filter(([from]) => from.test(site.text)).map((mutation) => ({ ...site, mutation })))
    .map((site) => ({ ...site, order: (state = (state * 48271) % 2147483647) }))
    .toSorted((a, b) => a.order - b.order);
}

function measure() {
  git("clone", "--quiet", repository, ".");
  symlinkSync(join(repository, "fixtures/node_modules"), join(clone, "fixtures/node_modules"));
  const first = backlot("run", "--coverage");
  if (first.status !== 0) throw new Error(`the example fails before any edit\n${first.stdout}${first.stderr}`);
  const total = report().cases.length;

  const rows = [];
  for (const { file, text, line, mutation } of sites()) {
    if (rows.length === count) break;
    const lines = readFileSync(join(clone, file), "utf8").split("\n");
    writeFileSync(join(clone, file), lines.with(line, text.replace(...mutation)).join("\n"));
    const selected = backlot("list", "--changed", "HEAD").stdout.split("\n").filter(Boolean);
    backlot("run");
    const { status, cases } = report();
    git("checkout", "--quiet", "--", file);
    // An edit that does not compile tests nothing.
    if (status === "error") continue;
    const failed = cases.filter((entry) => entry.status === "failed").map(({ id }) => id);
    const missed = failed.filter((id) => !selected.includes(id));
    rows.push({ selected: selected.length, failed: failed.length, missed: missed.length });
    console.log(
      `${file}:${line + 1}  selected ${selected.length}/${total}  failed ${failed.length}  missed [${missed}]`,
    );
  }
  return { rows, total };
}

try {
  const { rows, total } = measure();
  /** @param {"selected" | "failed" | "missed"} key */
  const sum = (key) => rows.reduce((all, row) => all + row[key], 0);
  const skipped = 100 - (100 * sum("selected")) / (total * rows.length);
  console.log(`\n${rows.length} edits, of which ${rows.filter((row) => row.failed).length} broke a case`);
  console.log(`${sum("failed")} failing cases, ${sum("missed")} missed; ${skipped.toFixed(1)}% of cases skipped`);
  process.exitCode = sum("missed") ? 1 : 0;
} finally {
  rmSync(clone, { recursive: true });
}
