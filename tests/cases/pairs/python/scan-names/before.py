PREFIX = "scan_"
SUFFIX = "_final.pdf"


def titles(files: list[str]) -> list[str]:
    found = []
    for name in files:
        if name.startswith(PREFIX) and name.endswith(SUFFIX):
            title = name[len(PREFIX):-len(SUFFIX)]
            found.append(title.replace("_", " ") or "untitled")
    return found
