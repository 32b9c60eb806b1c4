"""Writes widths.json, so that figures can be laid out without opening a font. Run it when the fonts change.

The fonts are Adobe's Source Sans 3.052, unmodified, under the licence in LICENSE.md.
"""

import json
from pathlib import Path

from fontTools.ttLib import TTFont

HERE = Path(__file__).parent


def characters_by_width() -> dict[str, str]:
    """Widths are in thousandths of the font size."""
    font = TTFont(HERE / "SourceSans3-Regular.ttf")
    characters: dict[str, str] = {}
    for point, glyph in sorted(font.getBestCmap().items()):
        width = str(round(1000 * font["hmtx"][glyph][0] / font["head"].unitsPerEm))
        characters[width] = characters.get(width, "") + chr(point)
    return characters


if __name__ == "__main__":
    (HERE / "widths.json").write_text(json.dumps(characters_by_width()) + "\n", encoding="ascii")
