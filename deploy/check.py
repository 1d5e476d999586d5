"""Lints the lanes in this folder, then runs their shell commands on the example, each shard in a clone of its own.

Usage: python3 deploy/check.py PATH_TO_BACKLOT
Needs actionlint, `pip install kubernetes-validate pyyaml` and `npm ci --prefix fixtures`.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import kubernetes_validate
import yaml

HERE = Path(__file__).resolve().parent
PROGRAM = Path(sys.argv[1]).resolve()
SHARDS = range(1, 5)


def clone(place: Path, packages: bool) -> Path:
    subprocess.run(["git", "clone", "--quiet", HERE.parent, place], check=True)
    if packages:
        (place / "fixtures/node_modules").symlink_to(HERE.parent / "fixtures/node_modules")
    return place


def start(command: list[str], folder: Path, **variables: object) -> subprocess.Popen:
    env = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL)


def finish(*processes: subprocess.Popen) -> None:
    codes = [process.wait() for process in processes]
    assert not any(codes), f"{processes[0].args} exited with {codes}"


def tell(lane: str, folder: Path) -> None:
    report = json.loads((folder / "report.json").read_text())
    origins = {build["origin"] for build in report["provenance"]["builds"]}
    assert origins == {"reused"}, f"a shard's dist was {origins}"
    print(f"{lane}: {report['status']}, {len(report['cases'])} of {report['selection']['total']} cases")


def workflow(scratch: Path, base: str, reach: Path | None) -> Path:
    jobs = yaml.safe_load((HERE / "github-actions.yml").read_text())["jobs"]

    def step(job: str, name: str, temp: Path, **variables: object) -> subprocess.Popen:
        script = next(step["run"] for step in jobs[job]["steps"] if step.get("name") == name)
        checkout = clone(temp / "checkout", packages=job == "build")
        if reach and job == "build":
            (checkout / ".backlot").mkdir()
            shutil.copy(reach, checkout / ".backlot")
        dist = "fixtures/workspace/dist"
        return start(["bash", "-ec", script], checkout, RUNNER_TEMP=temp, DIST=dist, BASE=base, **variables)

    build, merge = scratch / "build", scratch / "merge"
    (build / "build/bin").mkdir(parents=True)
    shutil.copy(PROGRAM, build / "build/bin/backlot")
    finish(step("build", "Build once", build))
    for temp in [merge, *(scratch / str(index) for index in SHARDS)]:
        shutil.copytree(build / "build", temp / "build")
    finish(*(step("shard", "Run a shard", scratch / str(index), SHARD=f"{index}/4") for index in SHARDS))
    for index in SHARDS:
        shutil.copytree(scratch / f"{index}/evidence", merge / f"shards/shard-{index}")
    finish(step("merge", "Merge", merge))
    if not base:
        tell("workflow", merge / "evidence")
    return merge / "checkout/.backlot/reach.json"


def kubernetes(scratch: Path) -> None:
    documents = list(yaml.safe_load_all((HERE / "kubernetes.yaml").read_text()))
    for document in documents:
        kubernetes_validate.validate(document, "1.33", strict=True)

    def pod(job: dict, name: str, **variables: object) -> subprocess.Popen:
        container = job["spec"]["template"]["spec"]["containers"][0]
        own = {entry["name"]: entry["value"] for entry in container["env"]} | {"OUT": scratch / "out"}
        folder = shutil.copytree(image, scratch / name, symlinks=True)
        command = [word.replace("$$", "$") for word in container["args"]]
        return start(command, folder, PATH=f"{PROGRAM.parent}:{os.environ['PATH']}", **own, **variables)

    image = clone(scratch / "image", packages=True)
    shutil.rmtree(image / ".git")
    finish(start([str(PROGRAM), "build"], image))
    _, shards, merge = documents
    finish(*(pod(shards, f"pod-{index}", JOB_COMPLETION_INDEX=index - 1) for index in SHARDS))
    finish(pod(merge, "merge"))
    tell("kubernetes", scratch / "out/merged")


subprocess.run(["actionlint", HERE / "github-actions.yml"], check=True)
with tempfile.TemporaryDirectory() as folder:
    reach_map = workflow(Path(folder, "push"), "", None)
    workflow(Path(folder, "pull-request"), "HEAD~1", reach_map)
    kubernetes(Path(folder, "kubernetes"))
