"""The README and the pages under docs as HTML, which opens with a double-click."""

import html
import re
import shutil
from pathlib import Path

import markdown
from project import ROOT

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #1b1d21; }}
img {{ max-width: 100%; }}
table {{ border-collapse: collapse; }}
th, td {{ border: 1px solid #ccd; padding: 0.3rem 0.6rem; text-align: left; vertical-align: top; }}
pre {{ background: #f3f4f6; padding: 0.8rem; overflow-x: auto; }}
</style>
<nav><a href="{home}">Plenum's manual</a></nav>
{body}
</html>
"""
EXTENSIONS = ["tables", "fenced_code", "sane_lists", "toc"]
LINK = re.compile(r'(href|src)="(?!https?:)([^"#]*)(#[^"]*)?"')


def place_of(source: Path) -> Path:
    """Where a file of the project goes, within the manual."""
    relative = source.resolve().relative_to(ROOT)
    if relative == Path("README.md"):
        return Path("index.html")
    if relative.suffix == ".md":
        return relative.with_suffix(".html")
    return relative if relative.suffix else relative.with_suffix(".txt")


def body_of(page: Path) -> str:
    return str(markdown.markdown(page.read_text(encoding="utf-8"), extensions=EXTENSIONS))


def write_page(page: Path, bodies: dict[Path, str], folder: Path) -> None:
    """Copies the pictures and licences that it links to, too. A link that leads nowhere is an error."""
    to_top = "../" * (len(place_of(page).parts) - 1)

    def relinked(link: re.Match[str]) -> str:
        attribute, path, anchor = link[1], link[2], link[3] or ""
        target = (page.parent / path).resolve() if path else page
        if not target.is_file() or (anchor and f'id="{anchor[1:]}"' not in bodies.get(target, "")):
            raise SystemExit(f"{page.relative_to(ROOT)}: the link {path}{anchor} leads nowhere")
        if target not in bodies:
            shutil.copy(target, prepared(folder / place_of(target)))
        return f'{attribute}="{to_top}{place_of(target).as_posix()}{anchor}"'

    title = page.read_text(encoding="utf-8").splitlines()[0].lstrip("# ")
    text = PAGE.format(title=html.escape(title), home=f"{to_top}index.html", body=LINK.sub(relinked, bodies[page]))
    prepared(folder / place_of(page)).write_text(text, encoding="utf-8")


def prepared(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_manual(folder: Path) -> None:
    pages = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
    bodies = {page: body_of(page) for page in pages}
    for page in pages:
        write_page(page, bodies, folder)
