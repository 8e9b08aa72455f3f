"""What a column's name says about it. The patterns are for names as `words_of` gives them."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Words(NamedTuple):
    """A pattern that is compiled on first use: all of them at once would slow every start."""

    pattern: str

    def search(self, words: str) -> bool:
        return bool(re.search(self.pattern, words))

    def fullmatch(self, words: str) -> bool:
        return bool(re.fullmatch(self.pattern, words))


def words_of(name: str) -> str:
    """`customerID` and `Customer_Id` both give `customer id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("/y", " per y"))
    return " ".join(re.findall(r"[^\W_]+°?|#", spaced.casefold()))


def _ending_in(words: str) -> Words:
    return Words(rf"(?:^|[ ]|(?<=[^ -~]))(?:{words})$")


def any_of(words: str) -> Words:
    return Words(rf"\b(?:{words})\b")


ID = _ending_in(
    r"id|ident|identifier|\w*code|zip|fips|phone|serial|serial n(?:o|r|um|umber)"
    r"|accession|plz|sku|ean|upc|isbn|\w*nummer|código|codigo|код|номер|编号|序号|代码|学号"
)
NUMBERED = Words(r" (?:no|nr|n°|#)$|^id |^(?:sl|sr|s|\w*id)(?:no|num)$|^unnamed 0(?: \d)?$")
ID_IF_DISTINCT = Words(
    r"^(?:no|nr|n°|#|num|number|index|idx|row|rownames|obs|key|sample|subject|patient"
    r"|case|participant|respondent)$| (?:num|number)$"
    r"|^(?:user|customer|patient|subject|sample|case|order|product|item|row|record|geo|u|p)id$"
)
CLASS = _ending_in(
    "^y|p?class|classe|clase|klasse|target|label|group|groupe|grupo|gruppe|category|type|kind|species"
    "|variety|cultivar|cluster|batch|plate|site|region|origin|sex|gender|treatment|condition"
    "|trt|breed|genotype|strain|habitat|locality|parcela|parcelle"
    "|arms?|strat|strata|stratum|cens|censor(?:ed)?|race|(?:occupation|ethnicity|religion)(?: .+)?"
    "|nationality|marital|cohort|diagnosis|outcome|status|segment|channel|类别|分组|性别"
)
# Each of these may be numbered, or may name an amount: years of school, miles a gallon in the city.
UNIT_OF_STUDY = _ending_in(
    "district|county|^state|province|country|city|ward|inst|institution|hospital|clinic|school"
    "|centre|center|store|branch|department|dept|team|farm|field|machine|operator"
)
# Who or what was measured, and on which occasion. Each could name a quantity too.
DESIGN = Words(
    r"^(?:index|sample|subject|subj|patient|participant|judge|juge|panell?ist|assessor|rater|plot"
    r"|block|bloc|rep|replicate|replication|répétition|session|séance|seance|trial|run|wave"
    r"|station|transect|quadrat|lot|visit)(?: (?:no|nr|num|number))?$"
)
PERSON = Words(r"^(?:subject|subj|patient|participant|judge|juge|panell?ist|assessor|rater)$")
# Such a word makes an amount of a name, whatever it ends in: "rainfall per year", "lines of code".
QUANTITY = Words(
    r"\b(?:num|number|count|counts|total|mean|average|avg|score|rating|of|per|each|par|pro|por)\b"
    r"|\bn |^(?!ship|bill|sold|sign|log|check).+ (?:in|by|on|to|at|from|since|last|this|next) \w+$"
)
YEAR = _ending_in("year|yr|fy|année|annee|año|ano|anno|jahr|jaar|rok|年|年份|年度")
PERIOD = Words(
    r"^(?:time|period|time period|date|wave|cohort)$"
    r"|\b(?:season|saison|temporada|vintage|campaign|edition)$"
)
CALENDAR = Words(
    r"^(?:month|mnth|mois|mes|monat|day|weekday|day of (?:the )?(?:week|month)|week|quarter|season"
    r"|hour|year|yr|月|月份)(?: (?:no|nr|num|number))?$"
)
DAY_NUMBER = Words(
    r"^(?:day|doy|yday|jday|julian(?: day| date)?|day (?:of year|no|number))$|^(?:week|month) ?of "
)
SET_LEVEL = Words(
    r"^(?:hour|day|week|month|minute|(?:sampling |incubation |exposure )?time(?: ?point)?|[dh]pi"
    r"|dose)(?: (?:h|hrs?|d|min|days|weeks|[mµu]?[gm](?: \w\w?)?))?$"
)
MOMENT = _ending_in("date|time|timestamp|datetime|epoch|created|updated|at|日期")
CLOCK = Words(r"^(?:t|time|timestamp|elapsed(?: time)?|zeit|temps)(?: (?:m?s|sec|min|h))?$")
RANK = Words(r"\b(?:rank|ranking|rang|classement)\b|^(?:rk|place|pos)$|排名")
_DEGREES = r"(?: (?:dd|deg|degrees?|decimal|wgs ?84|[nsew]))*$"
LATITUDE = Words(rf"(?:^| )(?:lati?|latitude?|breitengrad){_DEGREES}|^lat \w+$|纬度")
LONGITUDE = Words(
    rf"(?:^| )(?:lon|longi?|lng|longitude?|längengrad){_DEGREES}|^(?:lon|lng) \w+$|经度"
)
COORDINATE = Words(
    r"(?:^| )(?:(?:lat|long)itud(?:e|ine)?|easting|northing|широта|долгота"
    rf"|(?:gps|geo|position) (?:lat|long?|lng)){_DEGREES}"
    r"|^(?:utm|coord) ?[xyen]$|^[xy] ?(?:utm|coord|coordinate)$"
)
AVERAGE = Words(
    r"\b(?:mean|average|avg|moye?|moyenne|mittel(?:wert)?|promedio|media)\b|平均"
    r"|^(?:annual|yearly|gpa)$"
)
TOTAL = Words(r"\b(?:total|tot|sum|overall|gesamt|summe|somme|totale)\b|[合总]计|总分")
SCORE = Words(r"(?:^| )score$|^(?:points|pts)$")
COMPONENT = Words(r"(?:pc|prin|dim|fac|comp|component|rc) ?\d\d?(?: \d)?")
OUTCOME = _ending_in(
    "^y|class|target|label|outcome|diagnosis|response|result|churn(?:ed)?|attrition|survived|exited"
    "|default|fraud|species|variety|cultivar|cluster|segment"
)
ASSIGNED = _ending_in(
    "^treat(?:ed)?|^tx|^rx|^placebo|^control|^case|^event|^death|^died|^dead|^alive|disease"
    "|^train|^test|^validation|^holdout|^split|^fold"
)
# Things that are numbered, and whose name alone is hardly ever that of an amount.
_NEVER_AMOUNTS = (
    "firm|company|person|pers|individual|indiv|ind|respondent|resp|customer|cust|client|employee"
    "|student|pupil|player|user|member|account|acct|invoice|ticket|flight|store|shop|product|prod"
    "|item|animal|mouse|rat|cow|sire|specimen|tract|census|county|district|municipality|commune"
    "|country|province|pig|ewe|rabbit|monkey|chr|chrom|chromosome|precinct|village|town|postal|station|subject|subj|patient|participant|record|case"
)
ENTITIES = (
    f"{_NEVER_AMOUNTS}|school|sch|household|house|family|fam|state|city|region|site|plot"
    "|batch|lot|sample|samp|order|part|card|team|game|match|trial|run|session|visit|study|class"
    "|group|block|row|line|well|plate|tree|farm|hospital|hosp|emp|pat|sub|obs|rec|seq|ref|doc|mun"
    "|dept|unit|device|sensor|machine|model|route|zone|area|loan|policy|movie|book|event|job"
)
ENTITY = Words(_NEVER_AMOUNTS)
ENTITY_NUMBER = Words(
    rf"(?:^| )(?:{_NEVER_AMOUNTS}|sequence|seq|reference|ref|registration|card|order|part|batch|lot"
    r"|sample|plot|run|trial|session|route|id"
    r"|position|class|group|team|site|model|serial|room|block) (?:no|nr|num|number)$"
)
# Few words end in two consonants and "id", as "distid" does.
GLUED_ID = Words(r"\w[^aeiouy ][^aeiouyrlhw ]id$(?<!peptid|sulfid|morbid|turbid|lasmid|rancid)")
ENDS_IN_NUMBER = Words(r" (?:num|number)$")
CODE_OF = Words(r"^(?:code|codigo|código) (?!churn|cover|smell|qual|complex|review|line)| id ")
# Over whole numbers that start at 0 or 1, these name categories.
CATEGORY = _ending_in(
    f"{_NEVER_AMOUNTS}|colou?r|brand|make|model|zone|sector|industry|job|profession|party|language"
    "|method|mode|cause|reason|purpose|source|location|place|area|territory|continent|nation|tissue"
    "|organ|diet|drug|therapy|litter|cage|tank|pen|dam|tree|plant|genus|clone|line|event|pair|period"
    "|row|col|column|rack|tray|well|bench|configuration|config|key|version|variant|scenario|setting"
    "|experiment|exp|study|survey|phase|shift|lab|laboratory|instrument|device|sensor|unit|soil|crop"
    "|landuse|land use|weather|position|role|league|division|conference|household|community|cat"
    "|neighbou?rhood|material|shape|style|genre|format|fuel|supplier|vendor|manufacturer|observer"
    "|interviewer|teacher|doctor|set|series|round|fold|occasion|activity|task|stimulus|cond|treat"
    "|tx|rx|stratum|gen|env|environment|plot|block|rep|replicate|sample|batch|lot|run|trial|session|visit"
)
AXIS = Words(
    r"(?:(?:coord|coor|pos|position|loc|location|grid|map|utm|gps|geo|centroid|point|site|plot) )?"
    r"(?:[xy]|east|north|este|norte)(?: (?:coord|coor|pos|position|loc|location|centroid|utm|k?m))?"
)
# Stems of words for what is measured, counted or graded. They spare a column the weaker doubts.
MEASURE = Words(
    r"\b(?:age|edad|alter|\w?educ|edu\b|school(?:ing)|exper(?!iment)|tenure|\w*inc\b|income|wage|salary"
    r"|wealth|price|cost|fee|tax|amount|amt|value|pop|size|len|width|height|depth|weight|wt\b|mass"
    r"|time|vol|dist(?!rict)|dur|temp|press|speed|dose|conc|rate|ratio|freq|quant|qty|cnt|num(?!ber)|nb"
    r"|level|grade|stage|degree|rank|qual|sever|satisf|import|risk|pain|health|index|scale|pct|perc"
    r"|child|kid|sib|parity|room|bed|bath|door|floor|gear|cyl|max|min\w|tot|sum|kg|mg|cm|gb)"
    r"|\b\w{2,}[^\Wsuia]s\b(?<!species)(?<!series)(?<!cens)(?<!pos)"  # a plural counts things
)
VARIABLE_NAME = any_of(
    "variable|analyte|parameter|indicator|measure|metric|element|compound|item|question|series"
    "|attribute|feature|trait|gene|target|species|taxon|test|characteristic|key|name"
)
ANY_VALUE = any_of(
    "value|val|result|measurement|reading|concentration|conc|amount|score|response|answer|count"
    "|abundance|intensity|expression|estimate|valeur|valor|wert"
)
ADDRESS = Words(r"ip ?(?:add?r(?:ess)?)?")

TELLING = Words(
    "|".join(
        pattern.pattern
        for pattern in (
            *(ID, NUMBERED, ID_IF_DISTINCT, CLASS, DESIGN, YEAR, PERIOD, CALENDAR, DAY_NUMBER),
            *(MOMENT, CLOCK, RANK, LATITUDE, LONGITUDE, COORDINATE, Words("^x$")),
        )
    )
)

_SURVEY_FIELD = Words(
    r"(?:start|end|recorded|submit)date|date(?:stamp|started)|respon(?:se|dent)id"
    r"|progress|finished|durationinseconds|location(?:latitude|longitude|accuracy)|lastpage|seed"
    rf"|userlanguage|startlanguage|distributionchannel|qrecaptchascore|{ADDRESS.pattern}"
)
_SURVEY_TIMER = Words(r"(?:firstclick|lastclick|pagesubmit|clickcount|^status)$")
_LEAST_SURVEY_FIELDS = 5  # a project plan has a start date, an end date and progress too


def survey_tool_fields(names: Sequence[str]) -> frozenset[str]:
    """The columns that describe the sitting, if these are the names of a survey tool's export."""

    def key(name: str) -> str:
        return words_of(name).replace(" ", "")

    if sum(bool(_SURVEY_FIELD.fullmatch(key(name))) for name in names[:40]) < _LEAST_SURVEY_FIELDS:
        return frozenset()
    return frozenset(
        name
        for name in names
        if _SURVEY_FIELD.fullmatch(key(name)) or _SURVEY_TIMER.search(key(name))
    )
