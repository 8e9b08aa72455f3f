* Writes promax.csv, PSPP's promax for Wine. From the repository's root, with wine.csv made by
  python -m tests.reference.wine, run pspp -O format=csv on this file and keep the pattern matrix.

SET FORMAT=F10.6.
GET DATA /TYPE=TXT /FILE='wine.csv' /DELIMITERS=',' /FIRSTCASE=2
  /VARIABLES=v1 F12.4 v2 F12.4 v3 F12.4 v4 F12.4 v5 F12.4 v6 F12.4 v7 F12.4 v8 F12.4 v9 F12.4
    v10 F12.4 v11 F12.4 v12 F12.4 v13 F12.4 cultivar F1.0.
FACTOR /VARIABLES=v1 TO v13 /CRITERIA=FACTORS(3) ITERATE(1000) RCONVERGE(0.0000000001)
  /EXTRACTION=PC /ROTATION=PROMAX(4) /PRINT=ROTATION.
