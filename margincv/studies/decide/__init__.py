"""`margincv.decide`: where to draw the line, and what can be promised there."""

from margincv.studies.decide.asking import FALSE_ALARM_COST, MISS_COST, TARGETS, usual_target
from margincv.studies.decide.call import decide, train_rules
from margincv.studies.decide.charts import cases_chart, figures, score_range, scores_chart
from margincv.studies.decide.given import rules_on_scores
from margincv.studies.decide.grounds import Groundwork
from margincv.studies.decide.result import Rule
from margincv.studies.decide.ruling import RuleMaker
from margincv.studies.decide.text import decided_words, describe, exploring_words
from margincv.studies.decide.trade_offs import trade_off_charts

__all__ = [
    "FALSE_ALARM_COST",
    "MISS_COST",
    "TARGETS",
    "Groundwork",
    "Rule",
    "RuleMaker",
    "cases_chart",
    "decide",
    "decided_words",
    "describe",
    "exploring_words",
    "figures",
    "rules_on_scores",
    "score_range",
    "scores_chart",
    "trade_off_charts",
    "train_rules",
    "usual_target",
]
