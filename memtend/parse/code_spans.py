"""Backticked text within one line."""

from memtend.model.regex import regex

CODE_SPAN = regex(r"(`+)(?!`).*?(?<!`)\1(?!`)")
