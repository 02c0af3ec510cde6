"""Every snippet of C, Java or shell in the manual stands, word for word, in a test that runs it.

Spacing and comments do not count, and a test may put other code where a snippet has a blank line, between two commands,
or before the braces that end it.
"""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# For each language: its comments, and the files that run its snippets.
LANGUAGES = {
    "c": (r"/\*.*?\*/", ["tests/manual/*.c", "examples/c/*.c"]),
    "java": (r"//[^\n]*", ["java/*/src/test/**/ManualTest.java", "examples/*/*.java"]),
    "sh": (r"(?<!\S)#[^\n]*|\\\n", ["tests/manual/*.sh", "tests/consumers/*.sh", ".ci/run", "scripts/test.sh"]),
    "cmake": (r"#[^\n]*", ["tests/consumers/**/CMakeLists.txt"]),
    "xml": (r"<!--.*?-->", ["tests/consumers/**/pom.xml"]),
}
# Output, and commands that install, download or take a cluster.
NOT_RUN = {"", "json", "text", "console"}


def bare(code, comments):
    return re.sub(r"\s+", "", re.sub(comments, "", code, flags=re.DOTALL))


def snippets():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        for found in re.finditer(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            line = text.count("\n", 0, found.start()) + 1
            yield f"{page.relative_to(ROOT)}:{line}", found[1], found[2]


class Snippets(unittest.TestCase):
    def test_each_is_in_a_test(self):
        tested = {
            language: [bare(file.read_text(encoding="utf-8"), comments) for name in names for file in ROOT.glob(name)]
            for language, (comments, names) in LANGUAGES.items()
        }
        missing = []
        for place, language, code in snippets():
            if language not in NOT_RUN:
                self.assertIn(language, LANGUAGES, place)
                comments, names = LANGUAGES[language]
                for part in re.split(r"(?<!\\)\n" if language == "sh" else "\n\n", code):
                    if not any(bare(part, comments).rstrip("}") in file for file in tested[language]):
                        missing.append(f"{place}: not in {names[0]}:\n{part}")
        if missing:
            self.fail("\n".join(missing))


if __name__ == "__main__":
    unittest.main()
