"""Runs the tests with Windows' own Python under Wine, once for each code page. `make test-windows` calls it.

No package registry has Git for Windows. So each repo is a plain folder, and a test that calls git is skipped.
"""

import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[2]
HOME = PROJECT / ".tools/windows"
CODE_PAGES = {"en_US": "cp1252", "ko_KR": "cp949", "ja_JP": "cp932"}


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, **options)


def python(locale, *arguments, **options):
    """Wine takes its code page from the locale. The overrides keep it from fetching .NET and a browser."""
    variables = {
        "WINEPREFIX": str(HOME / f"wine-{locale}"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree=;mshtml=",
        "WINEPATH": f"Z:{HOME}/python/Library/bin",
        "LOCPATH": str(HOME / "locales"),
        "LC_ALL": f"{locale}.UTF-8",
    }
    # Python cannot start with a Unix terminal or file as its standard streams.
    streams = {"input": b"", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    environment = {"PATH": os.environ["PATH"], "HOME": str(HOME), **variables}
    done = subprocess.run(
        ["wine", HOME / "python/python.exe", *arguments], env=environment, **streams, **options
    )
    if done.returncode:
        sys.exit(done.stdout.decode(CODE_PAGES[locale], "replace"))
    return done.stdout.decode(CODE_PAGES[locale], "replace")


def install():
    """uv reads each requirement's markers as Windows would, which pip cannot."""
    (HOME / "locales").mkdir(exist_ok=True)
    for locale in CODE_PAGES:
        run("localedef", "-i", locale, "-f", "UTF-8", HOME / f"locales/{locale}.UTF-8")
    # Wheels built with Rust take random numbers from a library that Wine 8 lacks. An older one does the same.
    (HOME / "random.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    run(
        "ld",
        "-m",
        "i386pep",
        "--shared",
        "-e",
        "0",
        "-o",
        HOME / "python/bcryptprimitives.dll",
        HOME / "random.def",
    )
    tools = Path(sys.executable).parent
    needs = ("pyproject.toml", "--extra=test", "--python-platform=windows", "--python-version=3.11")
    run(tools / "uv", "pip", "compile", "--quiet", *needs, "-o", HOME / "requirements.txt", cwd=PROJECT)
    wheels = ("--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:", "--no-deps")
    packages = ("--target", HOME / "python/Lib/site-packages", "-r", HOME / "requirements.txt", "pip")
    run(tools / "pip", "install", "--quiet", "--upgrade", *wheels, *packages)


def test(arguments):
    run(Path(sys.executable).with_name("pip"), "wheel", "--quiet", "--no-deps", "-w", HOME / "wheel", PROJECT)
    wheel = next((HOME / "wheel").glob("*.whl"))
    python("en_US", "-m", "pip", "install", "--no-index", "--no-deps", "--force-reinstall", f"Z:{wheel}")
    for locale, code_page in CODE_PAGES.items():
        found = python(locale, "-c", "import locale; print(locale.getpreferredencoding())").split()[-1]
        assert found == code_page, f"Wine uses {found} under {locale}"
        pytest = ("-P", "-m", "pytest", "--quiet", "--tb=short", "-p", "no:cacheprovider", "--numprocesses=2")
        print(code_page, python(locale, *pytest, *arguments, cwd=PROJECT).splitlines()[-1], flush=True)


if __name__ == "__main__":
    install() if sys.argv[1:] == ["install"] else test(sys.argv[1:])
