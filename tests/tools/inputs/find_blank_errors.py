"""Lists the calls that raise an error and have fewer than three words of their own to say."""

import re
import sys
from pathlib import Path

RAISES = re.compile(
    r"\b(?:fail|raise)\(\s*(?:[\w:]*error_kind|[\w:]*errc)::\w+,|throw (?:compile_error|std::\w+_error)\("
)
STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')
# These pass on a message that was made, and checked, elsewhere.
PASSES_ON = re.compile(
    r"\b(?:why\.\.\.|what\(\)|cause|reply(->|\.)error|errors_|dlerror|toString|message|action|problem|failure|error_name"
    r"|spell_refused_thread)"
)

count = blank = 0
for path in (path for folder in sys.argv[1:] for path in Path(folder).rglob("*.?pp")):
    text = path.read_text()
    for call in RAISES.finditer(text):
        arguments = text[call.end() : text.index(";\n", call.end())]
        count += 1
        if len(re.findall(r"[a-zA-Z]{2,}", " ".join(STRING.findall(arguments)))) < 3 and not PASSES_ON.search(
            arguments
        ):
            blank += 1
            print(f"{path}:{text.count(chr(10), 0, call.start()) + 1}: {arguments.strip()}")
sys.exit(blank > 0 or count < 100)
