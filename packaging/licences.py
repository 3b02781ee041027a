"""The licences of Plenum, and of everything that is linked into it for one target."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import spdx
from project import ROOT, metadata, output_of

# Fonts and C libraries within a crate have files of their own, some named after the font.
LICENCE_FILE = re.compile(r"licen[sc]e|^copying|^copyright|^notice|^[ou]fl\.txt$|^hack-regular\.txt$", re.IGNORECASE)
NOT_LINKED = {"tests", "examples", "benches"}
CODE = {".rs", ".py", ".sh", ".toml", ".yml", ".json"}
# Where Debian and Ubuntu keep the terms of the C runtime that MinGW links into a Windows program.
MINGW_TERMS = {
    "mingw-w64.txt": Path("/usr/share/doc/mingw-w64-common/copyright"),
    "gcc-runtime.txt": Path("/usr/share/doc/gcc-mingw-w64-base/copyright"),
}
RULE = "\n\n" + "=" * 100 + "\n\n"


def standard_texts(ids: list[str]) -> list[str]:
    return [spdx.License(record).template.strip() for record in spdx.licenses() if record["id"] in ids]


@dataclass
class Crate:
    name: str
    version: str
    terms: str
    authors: list[str]
    folder: Path

    def heading(self) -> str:
        by = f", by {', '.join(self.authors)}" if self.authors else ""
        return f"{self.name} {self.version}{by}\n    {self.terms}\n    Source: https://crates.io/crates/{self.name}/{self.version}"

    def own_files(self) -> list[Path]:
        named = (path for path in self.folder.rglob("*") if LICENCE_FILE.search(path.name) and path.is_file())
        linked = (path for path in named if NOT_LINKED.isdisjoint(path.relative_to(self.folder).parts))
        return sorted(path for path in linked if path.suffix not in CODE)

    def texts(self) -> list[str]:
        """One that was published without the text of its own licence gets the standard ones that it names."""
        files = self.own_files()
        texts = [path.read_text(encoding="utf-8", errors="replace").strip() for path in files]
        if any(path.parent == self.folder for path in files):
            return texts
        standard = standard_texts(re.findall(r"[\w.-]+", self.terms))
        if not standard:
            raise SystemExit(f"{self.name} {self.version}: there is no text for its licence, {self.terms}")
        return standard + texts


def linked_crates(target: str) -> list[Crate]:
    tree = ["cargo", "tree", "--locked", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none"]
    linked = {tuple(line.split()[:2]) for line in output_of(*tree).splitlines()}
    return [
        Crate(entry["name"], entry["version"], entry["license"], entry["authors"], Path(entry["manifest_path"]).parent)
        for entry in metadata(target)["packages"]
        if (entry["name"], f"v{entry['version']}") in linked and entry["name"] != "plenum"
    ]


def third_party_notices(crates: list[Crate]) -> str:
    """Each text stands once, under the crates that it is for."""
    users: dict[str, list[str]] = {}
    for crate in crates:
        for text in dict.fromkeys(crate.texts()):
            users.setdefault(text, []).append(f"{crate.name} {crate.version}")
    index = "Plenum links these crates, unchanged.\n\n" + "\n".join(crate.heading() for crate in crates)
    return RULE.join([index, *(f"For {', '.join(names)}:\n\n{text}" for text, names in users.items())]) + "\n"


def write_licences(folder: Path, target: str) -> None:
    sysroot = Path(output_of("rustc", "--print", "sysroot").strip())
    copies = {
        "plenum-MIT.txt": ROOT / "LICENSE-MIT",
        "plenum-Apache-2.0.txt": ROOT / "LICENSE-APACHE",
        "inter-font.txt": ROOT / "assets/OFL.txt",
        "rust-standard-library.html": sysroot / "share/doc/rust/COPYRIGHT-library.html",
        **(MINGW_TERMS if target.endswith("windows-gnu") else {}),
    }
    folder.mkdir(parents=True)
    for name, source in copies.items():
        if not source.is_file():
            raise SystemExit(f"{source} is missing; docs/releasing.md lists what must be installed")
        shutil.copy(source, folder / name)
    # The crate that holds this font names its licence, but has only its own.
    phosphor = standard_texts(["MIT"])[0].replace("<year> <copyright holders>", "Phosphor Icons")
    (folder / "phosphor-icons.txt").write_text(phosphor + "\n", encoding="utf-8")
    (folder / "crates.txt").write_text(third_party_notices(linked_crates(target)), encoding="utf-8")
