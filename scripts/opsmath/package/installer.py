"""Putting a finished vendors/<vendor> tree behind the installer. The same tree always gives the same bytes."""

import gzip
import hashlib
import io
import os
import platform
import shlex
import tarfile
from pathlib import Path

from opsmath.generate.render import render

_EXECUTABLE_SUFFIXES = (".so", ".sh")


def write_installer(vendor_tree: Path, run_file: Path, backend: str, chip: str) -> None:
    """`chip` is the one that a simulator package simulates unless its user chooses another."""
    values = {
        "vendor": shlex.quote(vendor_tree.name),
        "arch": shlex.quote(platform.machine()),
        "chip": shlex.quote(chip),
        "simulated": backend == "sim",
    }
    scripts = {
        "bin/set_env.bash": render("package/set_env.bash.j2", **values),
        "scripts/uninstall.sh": render("package/uninstall.sh.j2", **values),
    }
    body = render("package/install.sh.j2", **values).encode() + _archive(vendor_tree, scripts)
    # The checksum covers the script too, so it stands apart on the second line.
    package = b"#!/usr/bin/env bash\nchecksum=%s\n%s" % (hashlib.sha256(body).hexdigest().encode(), body)
    if run_file.is_file() and run_file.read_bytes() == package:
        return
    run_file.parent.mkdir(parents=True, exist_ok=True)
    partial = run_file.with_name(f".{run_file.name}.{os.getpid()}")
    partial.write_bytes(package)
    partial.chmod(0o755)
    partial.replace(run_file)


def is_installer(path: Path) -> bool:
    """Whether `write_installer` wrote it."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"Generated from package/install.sh.j2" in file.read(512)


def _archive(vendor_tree: Path, scripts: dict[str, str]) -> bytes:
    paths = {str(path.relative_to(vendor_tree)): path for path in vendor_tree.rglob("*") if not path.is_dir()}
    links = {name for name in paths.keys() - scripts.keys() if _links_within(paths[name], vendor_tree)}
    files = {name: paths[name].read_bytes() for name in paths.keys() - links} | {
        name: text.encode() for name, text in scripts.items()
    }
    # By this a later installer tells our files from those that others added or changed.
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()} | dict.fromkeys(links, "link")
    files["scripts/manifest"] = b"".join(os.fsencode(f"{digests[name]}  {name}\0") for name in sorted(digests))
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name in sorted(files.keys() | links):
            entry = tarfile.TarInfo(f"packages/vendors/{vendor_tree.name}/{name}")
            entry.mode = 0o755 if name.endswith(_EXECUTABLE_SUFFIXES) else 0o644
            if name in links:
                entry.type, entry.linkname = tarfile.SYMTYPE, os.readlink(paths[name])
                archive.addfile(entry)
                continue
            entry.size = len(files[name])
            archive.addfile(entry, io.BytesIO(files[name]))
    return gzip.compress(buffer.getvalue(), compresslevel=3, mtime=0)


def _links_within(path: Path, tree: Path) -> bool:
    """Only such a link still holds once the tree is installed elsewhere."""
    return path.is_symlink() and not os.path.isabs(os.readlink(path)) and path.resolve().is_relative_to(tree.resolve())
