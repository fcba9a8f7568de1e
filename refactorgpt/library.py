"""What `refactorgpt.refactor` and `refactorgpt.verify` do. The compiler stays warm from one call to the next."""

import atexit
import functools
from typing import Any

from refactorgpt.config import Settings
from refactorgpt.domain.documents import to_document
from refactorgpt.domain.run import Run
from refactorgpt.wiring import Order, Product

__all__ = ["Order", "refactor", "verify"]


def refactor(order: Order) -> dict[str, Any]:
    product = _product(Settings.from_environment())
    request = product.request(order)
    return to_document(product.execute(Run.queued(request), request))


def verify(order: Order) -> dict[str, Any]:
    product = _product(Settings.from_environment())
    return to_document(product.verify(product.request(order)))


@functools.cache
def _product(settings: Settings) -> Product:
    product = Product(settings)
    atexit.register(product.close)
    return product
