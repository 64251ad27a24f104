"""The field that gives the last day on which an entry holds."""

from datetime import date, timedelta

from memtend.parse.dates import DateFault, read_date, read_month
from memtend.parse.entries import Entry
from memtend.parse.fields import Aliases, spellings

_OTHER_NAMES = (
    "expires_at", "expires_on", "expire_at", "expiresat", "expiry", "expiry_date", "expiration",
    "expiration_date", "valid_until", "valid_through", "valid_to", "validuntil", "stale_after",
    "만료", "만료일", "유효기간", "유효_기간", "유효기한", "有効期限", "失効日",
    "有效期", "有效期至", "过期时间", "过期日期", "到期日",
)  # fmt: skip


def expiry_names(aliases: Aliases) -> tuple[str, ...]:
    return (*spellings("expires", aliases), *_OTHER_NAMES)


def expiry_in(entry: Entry, aliases: Aliases) -> date | None:
    days = (last_day(str(value)) for _, value in entry.fields(expiry_names(aliases)))
    return next((day for day in days if isinstance(day, date)), None)


def last_day(written: str) -> date | DateFault:
    """Read an expiry date. A month lasts to its end."""
    day, month = read_date(written), read_month(written)
    return (
        (date(*month, 1) + timedelta(31)).replace(day=1) - timedelta(1)
        if day == "unreadable" and month
        else day
    )
