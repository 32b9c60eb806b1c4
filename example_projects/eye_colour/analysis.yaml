title: Augenfarbe und Geschlecht
description: >
  Ein erfundenes Beispiel mit 149 Personen, aus S. Louca (2010), *Statistische Verfahren*, Tabelle 6.1. Die Datei enthält
  die Tabelle wie gedruckt, mit Zeilen- und Spaltensummen.

data:
  personen:
    path: augenfarben.csv
    # One column for each sex becomes one row for each cell. The totals are recognised and left out.
    wide: {keep: [Augenfarbe], names_to: Geschlecht, values_to: Anzahl}

tables:
  augenfarbe:
    description: Hängt die Augenfarbe vom Geschlecht ab?
    factors: [Augenfarbe, Geschlecht]
    count: Anzahl

report:
  language: de
  formats: [html, pdf]
