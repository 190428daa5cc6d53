"""Asking the world's numbering plans whether some digits could be a phone number."""

import re
from collections import defaultdict
from functools import cache

import phonenumbers
from phonenumbers import PhoneMetadata, PhoneNumberFormat, PhoneNumberType, ValidationResult

_TYPES = (PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE, PhoneNumberType.TOLL_FREE)
# Any ten digits are a number somewhere. In these large countries, mobiles are often written bare.
_UNGROUPED_IN = ("US", "IN", "CN", "RU", "BR")
_SHORT = 8

_Grouping = tuple[int, ...]


def has_international_length(digits: str) -> bool:
    """Whether these are a country's code and as many digits as its numbers have."""
    number = _international(digits)
    length = number and phonenumbers.is_possible_number_with_reason(number)
    return length == ValidationResult.IS_POSSIBLE


def is_international(digits: str) -> bool:
    """Whether these are a country's code and a number that it could have given out."""
    number = _international(digits)
    return number is not None and phonenumbers.is_valid_number(number)


def is_national(groups: list[str]) -> bool:
    """Whether a country that groups its numbers like this could have given this one out."""
    digits = "".join(groups)
    if len(groups) == 1:
        return len(digits) > _SHORT + 1 and bool(_plan(_UNGROUPED_IN, True).fullmatch(digits))
    regions = _regions_by_grouping().get(tuple(map(len, groups)))
    # Nearly all short numbers are some island's landline.
    return bool(regions and _plan(regions, len(digits) <= _SHORT).fullmatch(digits))


def _international(digits: str) -> phonenumbers.PhoneNumber | None:
    try:
        return phonenumbers.parse(f"+{digits}")
    except phonenumbers.NumberParseException:
        return None


@cache
def _plan(regions: tuple[str, ...], only_mobiles: bool) -> re.Pattern[str]:
    """One pattern for all the regions, since parsing a number for each is 100 times slower."""
    patterns = []
    for plan in filter(None, map(PhoneMetadata.metadata_for_region, regions)):
        kinds = [plan.mobile] if only_mobiles else [plan.mobile, plan.fixed_line, plan.toll_free]
        numbers = filter(None, (kind.national_number_pattern for kind in kinds if kind))
        patterns += [f"(?:{plan.national_prefix or ''})?(?:{number})" for number in numbers]
    return re.compile("|".join(patterns))


@cache
def _regions_by_grouping() -> dict[_Grouping, tuple[str, ...]]:
    regions: defaultdict[_Grouping, set[str]] = defaultdict(set)
    for region in phonenumbers.SUPPORTED_REGIONS:
        for kind in _TYPES:
            if example := phonenumbers.example_number_for_type(region, kind):
                written = phonenumbers.format_number(example, PhoneNumberFormat.NATIONAL)
                regions[tuple(map(len, re.findall(r"\d+", written)))].add(region)
    return {grouping: tuple(sorted(found)) for grouping, found in regions.items()}
