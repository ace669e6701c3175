"""What a column's name says of it. A name is one witness, and the values are the other."""

import re
from enum import Enum, auto
from functools import lru_cache

from variate._support.labels import folded

DATE_NAMES = r"date|datetime|timestamp|datum|fecha"
UNITS_OF_TIME = r"(year|yr|jahr|month|quarter|qtr|week|day|period)s?"
TIME_NAMES = rf".*({DATE_NAMES}|time)(utc|ms)?|{UNITS_OF_TIME}|t|ts|when"

IDENTIFIER_WORDS = {"id", "identifier", "permno", "gvkey", "ticker", "symbol", "uid"}
# What is measured more than once in a paired design.
SUBJECT_WORDS = {
    *("subject", "subj", "participant", "patient", "person", "respondent", "individual", "pid"),
    *("student", "child", "animal", "mouse", "rat", "household", "firm", "pair", "volunteer"),
}
REPLICATE_WORDS = {"replicate", "rep", "replication", "repeat", "obs", "observation", "row"}
KEY_WORDS = {
    *SUBJECT_WORDS,
    *("replicate", "rep", "site", "block", "plot", "batch", "cluster", "stratum", "strata", "psu"),
    *("fips", "zip", "zipcode", "postcode", "serial", "seqn", "county", "district", "station"),
    *("clinic", "hospital", "centre", "lab", "litter", "herd", "sire", "rater", "judge", "tract"),
}
# These may as well be counts or scores, so they only confirm what the values show.
COUNTER_WORDS = {
    *REPLICATE_WORDS,
    *("index", "idx", "no", "nr", "num", "number", "key", "case", "record", "entry", "col"),
    *("column", "run", "trial", "sample", "specimen", "game", "tree", "plant", "school"),
}
# These are as often categories that are meant to be used, so with the values they raise a question.
CATEGORY_WORDS = {
    *("code", "unit", "item", "event", "class", "family", "group", "state", "country", "region"),
    *("center", "study", "team", "set", "lot", "nest", "cage", "tank", "pen", "location", "loc"),
}
NUMBERING_NAMES = "no|nr|num|number|code"  # By themselves, they say what a key's name says.
ORDINARY_WORDS = (  # Which only happen to end in id.
    r".*(acid|lipid|oid|aid|uid|solid|valid|humid|rapid|hybrid|covid|grid|arid|morbid|kid)|[bml]id"
)
CALENDAR_WORDS = {"year", "yr", "month", "mon", "quarter", "qtr", "week", "day", "date", "wave"}
CLOCK_WORDS = {"time", "t", "period", "visit", "session", "occasion", "season", "hour"}
WEIGHT_NAMES = (
    r"(sampl(e|ing)|survey|case|design|post?strat\w*|freq(uency)?|rep(licate)?|[pfai])"
    r"(weight|wgt|wt)s?\d*"
)


class Hint(Enum):
    NONE = auto()
    ROW_LABELS = auto()  # As R and pandas write them.
    IDENTIFIER = auto()  # Says so outright, as patient_id does.
    KEY = auto()
    COUNTER = auto()
    CATEGORY = auto()
    CALENDAR = auto()
    CLOCK = auto()
    WEIGHT = auto()


@lru_cache(maxsize=4096)
def hint_of(name: str) -> Hint:
    """By the name's last word, as in patientID and census_year."""
    words = words_of(name)
    last = words[-1] if words else ""
    if is_named(name, "rownames|rowid"):
        return Hint.ROW_LABELS
    if is_named(name, WEIGHT_NAMES):
        return Hint.WEIGHT
    if last in IDENTIFIER_WORDS or (len(words) == 2 and words[0] == "id"):
        return Hint.IDENTIFIER
    if "per" in words or (len(words) > 1 and words[0] in ("n", "no", "num", "number", "total")):
        return Hint.NONE  # Such as visits_per_year or n_site.
    if last in KEY_WORDS or _is_joined_key(last):
        return Hint.KEY
    for hint, known in _BY_LAST_WORD:
        if last in known:
            return hint
    return Hint.NONE


_BY_LAST_WORD = (
    (Hint.COUNTER, COUNTER_WORDS),
    (Hint.CATEGORY, CATEGORY_WORDS),
    (Hint.CALENDAR, CALENDAR_WORDS),
    (Hint.CLOCK, CLOCK_WORDS),
)


def _is_joined_key(word: str) -> bool:
    """As in ptid, idcode and casenum."""
    if word.endswith("id"):
        return not re.fullmatch(ORDINARY_WORDS, word)
    stem = re.sub("(num|number|no|nr|code)$", "", word)
    return stem != word and stem in {*KEY_WORDS, *COUNTER_WORDS, *CATEGORY_WORDS, "id", "client"}


def words_of(name: str) -> list[str]:
    """In small letters. A number counts as a word, so that trial1 is no key."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]


def names_subjects(name: str) -> bool:
    """Whether the name is that of a subject's key, such as ID or patient_id, but not site_id."""
    stem = re.sub("(id|number|num|no)$", "", _letters(name))
    return stem in SUBJECT_WORDS or _letters(name) == "id"


def names_replicates(name: str) -> bool:
    return not REPLICATE_WORDS.isdisjoint(words_of(name))


def is_named(name: str, pattern: str) -> bool:
    """Whether the name fits, once letter case, spaces and punctuation are set aside."""
    return bool(re.fullmatch(pattern, _letters(name)))


@lru_cache(maxsize=4096)
def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", folded(name))
