"""Terse, glued and foreign names, put into the words that the patterns in `names` know."""

import re
from functools import lru_cache

from pca_workbench.analysis.roles.names import ENTITIES, words_of

# Each entry is the usual word, then what stands for it. Short forms with a second meaning, such
# as "hr" (heart rate) and "mo" (molybdenum), are left to rules that look at the numbers too.
_SPELLINGS = """
id: ids idn idno idnr idnum idnumber uid uuid guid identifiant identificador identificativo kennung
code: cod codice kod kode
no: nbr nro nummer numero número numéro
year: anio annum jahrgang år vuosi yıl tahun год 년도 연도
month: mese mês maand månad miesiąc bulan месяц
day: jour dia día giorno dzień
weekday: wday wkday dow dayofweek wochentag
week: semaine semana woche settimana
quarter: qtr trimestre quartal
hour: heure hora stunde
season: estación estação stagione jahreszeit
sex: sexe sexo sesso geschlecht geslacht genero género gênero gndr płeć пол 性別 성별
group: grp grupa gruppo groep группа 組別 그룹
class: cls classification classe klass класс
category: categ catg categoria categoría catégorie categorie kategorie
type: typ tipo subtype тип 类型
treatment: trtmt tmt trat tratamiento tratamento traitement behandlung trattamento 处理
species: spp especie espécie espèce espece specie
variety: variedad variedade variété variete sorte 品种
region: región région regione região regiao
ethnicity: ethnic ethn
occupation: occup
block: blk bloque bloco blocco
replicate: repl repetición repeticion repetição repeticao wiederholung wdh 重复
sample: muestra amostra échantillon echantillon campione
subject: sujet sujeto proband vp vpn
station: stn estacion
location: loc locn lieu standort localidad
latitude: latitudine enlem lintang breedtegraad breddegrad 緯度 위도
longitude: longitudine boylam bujur lengtegraad längdegrad laengengrad 経度 經度 경도
easting: rechtswert ostwert eastings
northing: hochwert nordwert northings
coord: coords coordinates coordenada coordonnée coordonnee koordinate koord
"""
_USUAL = {
    other: usual
    for usual, _, others in (line.partition(":") for line in _SPELLINGS.splitlines())
    for other in others.split()
}
# A stem must be a known noun or have no vowel: "hhid" is glued, and "lipid" and "grid" are not.
_STEM = rf"(?:{ENTITIES}|[b-df-hj-np-tv-xz]{{1,3}}[cdfghnpst])"
_GLUED = (
    # In front, "id" is only enough for a question, unless every row has its own number.
    (rf"^({_STEM})id$", r"id \1"),
    (rf"\b({_STEM})(no|nr|num)\b", r"\1 \2"),
    (rf"^(id|cod|code)({ENTITIES})$", r"\1 \2"),
    (r"(\w\w)(type|class|group|grp|year|yr|month)\b", r"\1 \2"),
    (r"\b([xy])(pos|loc|coor|coord|utm)\b", r"\1 \2"),
    (r"\b(id|code) ?\d\d?$", r"\1"),
    (r" key$", " id"),
    (r" name$", ""),
)


@lru_cache(maxsize=1024)
def spelled_out(name: str) -> str:
    """`IDNumber` gives `id number`, `agegrp` gives `age group`, and `Geschlecht` gives `sex`."""
    words = _usual(words_of(re.sub(r"(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", name)))
    for glued, apart in _GLUED:
        words = re.sub(glued, apart, words)
    return _usual(words)


def _usual(words: str) -> str:
    return " ".join(_USUAL.get(word, word) for word in words.split())
