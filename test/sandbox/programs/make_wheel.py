"""Writes a tiny wheel with a console script, and a .pth file that leaves a mark wherever it is run."""

import sys
import zipfile

folder, name, version, mark, *requires = sys.argv[1:]
info = f"{name}-{version}.dist-info"
headers = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {r}" for r in requires)]
files = {
    f"{name}/__init__.py": f"def main():\n    print('{name} {version}')\n",
    f"{name}/template.py": "{{ not python }\n",
    f"{name}.pth": f"import os; os.path.isdir({folder!r}) and open({mark!r}, 'w').close()\n",
    f"{info}/METADATA": "\n".join(headers) + "\n",
    f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    f"{info}/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
}
files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
with zipfile.ZipFile(f"{folder}/{name}-{version}-py3-none-any.whl", "w") as wheel:
    for path, text in files.items():
        wheel.writestr(path, text)
