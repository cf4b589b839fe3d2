"""Repositories for tests, whatever the user's git configuration says."""

import os
import subprocess

_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def git(folder, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=", *arguments]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | _SETTINGS
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True).stdout


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "--message=Change")


def start_repository(folder, branch="main"):
    git(folder, "init", f"--initial-branch={branch}")
    commit(folder)
