"""The search's word lists, expressions and weights, for the page's script, which ranks as `recall` does."""

import re
from datetime import date
from typing import Any

from memtend.search import guessing, ordering, periods, question, ranking, recall, results, rows, words

_IN_A_WORD = r"\p{L}\p{N}"


def tuning(today: date) -> dict[str, Any]:
    expressions = {
        "beforeAVersion": words._BEFORE_A_VERSION,
        "camelCase": words._CAMEL_CASE,
        "partOfAName": words._PART_OF_A_NAME,
        "joined": question._JOINED,
        "asksWhen": question._ASKS_WHEN,
        "koreanEnding": question._KOREAN_ENDING,
        "koreanVerb": question._KOREAN_VERB,
        "tellsWhen": ranking._TELLS_WHEN,
        "relative": periods._RELATIVE,
        "aMonth": periods._A_MONTH,
        "aYear": periods._A_YEAR,
    }
    return {
        "today": str(today),
        "expressions": {name: for_javascript(expression) for name, expression in expressions.items()},
        "scripts": words._SCRIPTS,
        "unspaced": words.UNSPACED,
        "stemLetters": words._STEM_LETTERS,
        "stopWords": sorted(words.STOP_WORDS),
        "onlyAsking": sorted(question._ONLY_ASKING),
        "onlyDoing": sorted(recall._ONLY_DOING),
        "forms": list(question._FORMS.items()),
        "shareOfAVerb": question._SHARE_OF_A_VERB,
        "ofALeadIn": rows._OF_A_LEAD_IN,
        "periods": {
            "named": [(said, *key) for key, said in periods._NAMED.items()],
            "units": list(periods._UNITS.items()),
            "days": periods._DAYS,
            "lately": periods._LATELY,
            "counts": periods._COUNTS,
            "months": periods._MONTHS,
            "weekdays": periods._WEEKDAYS,
            "weekdayLetters": periods._WEEKDAY_LETTERS,
        },
        "shortestPrefix": guessing._SHORTEST_PREFIX,
        "shortestTypo": guessing._SHORTEST_TYPO,
        "mostGuesses": guessing._MOST_GUESSES,
        "saturation": ranking._SATURATION,
        "byLength": ranking._BY_LENGTH,
        "inANeighbour": list(ranking._IN_A_NEIGHBOUR.items()),
        "inTheQuestionBefore": ranking._IN_THE_QUESTION_BEFORE,
        "outsideADialogue": ranking._OUTSIDE_A_DIALOGUE,
        "inTheNote": ranking._IN_THE_NOTE,
        "ifTheFactHasItToo": ranking._IF_THE_FACT_HAS_IT_TOO,
        "anAgentsName": ranking._AN_AGENTS_NAME,
        "byTheAgent": ranking._BY_THE_AGENT,
        "inTheTime": ranking._IN_THE_TIME,
        "inTheDays": ranking._IN_THE_DAYS,
        "soonAfter": ranking._SOON_AFTER,
        "toldLater": ranking._TOLD_LATER.days,
        "withATime": ranking._WITH_A_TIME,
        "onlyAsks": ranking._ONLY_ASKS,
        "aGuess": ranking._A_GUESS,
        "again": ordering._AGAIN,
        "atWorst": ordering._AT_WORST,
        "compared": ordering._COMPARED,
        "nearlyAsGood": ordering._NEARLY_AS_GOOD,
        "sharedWords": ordering._SHARED_WORDS,
        "throughAnOldFact": results._THROUGH_AN_OLD_FACT,
        "ageAsATieBreak": results._AGE_AS_A_TIE_BREAK,
        "goodCoverage": recall._GOOD_COVERAGE,
        "judged": recall._JUDGED,
    }


def for_javascript(expression: re.Pattern[str]) -> tuple[str, str]:
    """Return an expression's source and flags. JavaScript's `\\w` knows only ASCII."""
    source = expression.pattern.removeprefix("(?i)").replace("(?P<", "(?<")
    source = re.sub(r"\[\^\\W([^\]]+)\]", r"(?:(?![\1])\\w)", source)
    source = source.replace(r"\w", f"[{_IN_A_WORD}_]").replace(r"\W", f"[^{_IN_A_WORD}_]")
    return source, "iu" if expression.flags & re.IGNORECASE else "u"
