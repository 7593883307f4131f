"""What a call costs, in US dollars."""

import re

from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from ml_backend.engines.base import Usage
from ml_backend.engines.registry import Spec, parse_spec
from studio.addresses import ip_of
from studio.environment import variable

PRICES = "HEADWORD_PRICES"
_GIVEN = re.compile(r"(.+)=\s*(\d*\.?\d+)\s*(?:/\s*(\d*\.?\d+))?")


def price(spec: Spec, usage: Usage, settings: Settings) -> float | None:
    """The cost of one call, or None where no price is known."""
    if not spec.paid:
        return 0.0
    if usage.reported_cost:
        return usage.reported_cost
    full = _given(spec, usage)
    if full is None:
        full = 0.0 if spec.engine == "compatible" and _is_own(settings.base_url) else _listed(spec, usage)
    is_flex = usage.tier == "flex" if usage.tier else settings.flex and spec.kind.has_flex
    return full / 2 if full and is_flex else full


def how_to_price(spec: Spec) -> str:
    if spec.is_llm:
        return f"{PRICES}='{spec}=IN/OUT', in dollars per million tokens"
    return f"{PRICES}='{spec}=PRICE', in dollars per page"


def _given(spec: Spec, usage: Usage) -> float | None:
    for item in filter(None, map(str.strip, variable(PRICES).split(","))):
        found = _GIVEN.fullmatch(item)
        if not found:
            raise HeadwordError(
                f"{PRICES} holds {item!r}. Write SPEC=IN/OUT in dollars per million tokens, or SPEC=PRICE "
                "per page, with commas between models: openai:gpt-9=2.5/10,mathpix=0.005"
            )
        if parse_spec(found[1]) in (spec, Spec(spec.engine)):
            if found[3] is None:
                return float(found[2])
            return (float(found[2]) * usage.input_tokens + float(found[3]) * usage.output_tokens) / 1e6
    return None


def _listed(spec: Spec, usage: Usage) -> float | None:
    if not spec.kind.prices:
        return None
    import genai_prices

    read = min(usage.cached_tokens, usage.input_tokens)
    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        cache_read_tokens=read,
        cache_write_tokens=min(usage.cache_write_tokens, usage.input_tokens - read),
        output_tokens=usage.output_tokens,
    )
    model = spec.argument.removeprefix("models/")
    # The list lacks the flex price of many models, so `price` halves the usual one.
    tier = {"service_tier": usage.tier} if usage.tier not in ("", "flex") else None
    try:
        listed = genai_prices.calc_price(tokens, model, provider_id=spec.kind.prices, price_context=tier)
    except LookupError:
        return None
    return float(listed.total_price)


def is_hosted(spec: Spec, settings: Settings) -> bool:
    """Whether a model runs on somebody else's machines."""
    return spec.paid and not (spec.engine == "compatible" and _is_own(settings.base_url))


def _is_own(url: str) -> bool:
    """A server on this machine or its private network sends no bill."""
    address = ip_of(url)
    return address is not None and address.is_private
