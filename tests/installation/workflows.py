#!/usr/bin/env python3
"""Run the shell steps of the workflows that `init` writes, in a clone of a local repository, and lint GitHub's.

usage: workflows.py CLUSTERBOOK

The services' own steps, which fetch, cache and upload, are not run. Needs git, Cargo and actionlint.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path
from typing import Any

import yaml

BINARY = Path(sys.argv.pop(1)).resolve()
ADDRESS = "https://example.org/guide"
SITE = "user's docs/guide"
IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
# An installed clusterbook must not stand in for the one that a workflow installs.
PATH = os.pathsep.join(folder for folder in os.get_exec_path() if not shutil.which("clusterbook", path=folder))

Result = subprocess.CompletedProcess[str]


def git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", folder, *IDENTITY, *arguments], text=True).strip()


def commit(folder: Path) -> str:
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message=Change")
    return git(folder, "rev-parse", "HEAD")


def shell(script: str, folder: Path, variables: dict[str, str]) -> Result:
    environment = os.environ | {"PATH": PATH} | variables
    environment.pop("CARGO_TARGET_DIR", None)
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, cwd=folder, env=environment, text=True, capture_output=True, check=False)


def load(path: Path) -> Any:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def on_github(clone: Path) -> tuple[Result, Path]:
    """The result of the last step that ran, and the folder that would be published."""
    workflow, temporary = load(clone / ".github/workflows/pages.yml"), Path(tempfile.mkdtemp(dir=clone.parent))
    known = {"runner.temp": str(temporary), "steps.pages.outputs.base_url": ADDRESS}

    def filled(text: str) -> str:
        return re.sub(r"\$\{\{ (.*?) \}\}", lambda found: known[found[1]], text)

    added = temporary / "path"
    added.touch()
    steps = workflow["jobs"]["build"]["steps"]
    for step in (step for step in steps if "run" in step):
        variables = {name: filled(value) for name, value in (workflow["env"] | step.get("env", {})).items()}
        path = os.pathsep.join([*added.read_text().splitlines(), PATH])
        variables |= {"RUNNER_TEMP": str(temporary), "GITHUB_PATH": str(added), "PATH": path}
        result = shell(filled(step["run"]), clone, variables)
        if result.returncode:
            break
    return result, Path(filled(steps[-1]["with"]["path"]))


def on_gitlab(clone: Path) -> tuple[Result, Path]:
    workflow = load(clone / ".gitlab-ci.yml")
    for name in (name for name in workflow if not name.startswith(".")):
        job = workflow[workflow[name]["extends"]] | workflow[name]
        result = shell(
            "\n".join(job["before_script"] + job["script"]), clone, job["variables"] | {"CI_PAGES_URL": ADDRESS}
        )
        if result.returncode:
            break
    return result, clone / workflow["pages"]["artifacts"]["paths"][0]


class Workflows(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        self.repository = self.scratch / "centre"
        (self.repository / "public").mkdir(parents=True)
        (self.repository / "public/notes.txt").write_text("Not part of the guide")
        git(self.repository, "init", "--quiet")
        subprocess.check_output([BINARY, "init", SITE], cwd=self.repository)

    def choose(self, source: str, pin: str) -> None:
        script = self.repository / SITE / "install-clusterbook.sh"
        script.write_text(
            script.read_text().replace("source=''", f"source='{source}'").replace("pin=''", f"pin='{pin}'")
        )

    def archive(self) -> str:
        """Put an archive in the repository, and give its SHA-256."""
        with tarfile.open(self.repository / "tool.tar.gz", "w:gz", compresslevel=0) as archive:
            archive.add(BINARY, "clusterbook-0-any/clusterbook")
        return hashlib.sha256((self.repository / "tool.tar.gz").read_bytes()).hexdigest()

    def pipelines(self) -> list[tuple[Result, Path]]:
        commit(self.repository)
        git(self.scratch, "clone", "--quiet", "centre", "clone")
        return [service(self.scratch / "clone") for service in (on_github, on_gitlab)]

    def assert_published(self) -> None:
        for result, site in self.pipelines():
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertIn(f"{ADDRESS}/example/cost/", (site / "sitemap.xml").read_text())
            self.assertFalse((site / "notes.txt").exists())

    def assert_stopped(self, message: str) -> None:
        for result, site in self.pipelines():
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stderr)
            self.assertFalse((site / "index.html").exists())

    def test_actionlint_passes(self) -> None:
        subprocess.check_call(["actionlint", ".github/workflows/pages.yml"], cwd=self.repository)

    def test_they_stop_until_a_source_is_chosen(self) -> None:
        self.assert_stopped(f"fill in 'source' and 'pin' at the top of ./{SITE}/install-clusterbook.sh")

    def test_a_branch_is_no_pin(self) -> None:
        self.choose((self.scratch / "tool").as_uri(), "main")
        self.assert_stopped("'pin' must be a whole commit id")

    def test_an_archive_that_has_changed_is_refused(self) -> None:
        self.archive()
        self.choose((self.repository / "tool.tar.gz").as_uri(), "0" * 64)
        self.assert_stopped("is not the archive that")

    def test_they_publish_with_an_archive(self) -> None:
        self.choose("tool.tar.gz", self.archive())
        self.assert_published()

    def test_a_site_with_a_mistake_is_not_published(self) -> None:
        self.choose("tool.tar.gz", self.archive())
        (self.repository / SITE / "content/a.md").write_text("[Gone](gone.md)\n")
        self.assert_stopped("gone.md")

    def test_they_publish_with_the_pinned_commit_of_a_repository(self) -> None:
        """The repository is a stand-in that only starts the binary. `.ci/installation` installs the real one."""
        tool = self.scratch / "tool"
        (tool / "src").mkdir(parents=True)
        (tool / "Cargo.toml").write_text('[package]\nname = "clusterbook"\nversion = "0.0.0"\nedition = "2024"\n')
        start = f'std::process::Command::new(r"{BINARY}").args(std::env::args().skip(1)).status()'
        (tool / "src/main.rs").write_text(f"fn main() {{ std::process::exit({start}.unwrap().code().unwrap()) }}")
        subprocess.check_call(["cargo", "generate-lockfile", "--quiet"], cwd=tool)
        git(tool, "init", "--quiet")
        self.choose(tool.as_uri(), commit(tool))
        (tool / "src/main.rs").write_text("A later commit, which must not be built")
        commit(tool)
        self.assert_published()


if __name__ == "__main__":
    unittest.main()
