"""What made the report, so that anyone can make it again."""

from __future__ import annotations

from glmspec.report.document import Block, Facts, Paragraph, Verbatim
from glmspec.report.sections.context import Context, Record
from glmspec.report.text import Text, code

SPELLINGS = {"python": "Python", "numpy": "NumPy", "scipy": "SciPy"}
FINGERPRINT_DIGITS = 16
MOST_LINES = 600


def software(context: Context, provenance: Record) -> str:
    first, *others = (f"{SPELLINGS.get(name, name)} {version}" for name, version in provenance["versions"].items())
    return f"{first} ({context.say.listing(others)})" if others else first


def provenance_blocks(context: Context, provenance: Record) -> list[Block]:
    say = context.say
    facts: list[tuple[Text, Text]] = [(say("made.software"), software(context, provenance))]
    for name, fingerprint in provenance["fingerprints"].items():
        facts.append((say("made.fingerprint", name=say.quoted(name)), code(fingerprint[:FINGERPRINT_DIGITS])))
    facts.append((say("made.seed"), str(provenance["seed"])))
    lines = provenance["spec_text"].strip("\r\n").splitlines()
    cut = [Paragraph(say("made.cut", shown=MOST_LINES, count=len(lines)), "note")] * (len(lines) > MOST_LINES)
    return [Facts(facts), Paragraph(say("made.spec")), Verbatim("\n".join(lines[:MOST_LINES])), *cut]
