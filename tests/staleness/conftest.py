import pytest

from staleness.shop import CART, Shop


@pytest.fixture
def shop(make_repo):
    shop = Shop(make_repo("full").root)
    shop.write("src/cart.py", CART)
    shop.write("src/tax.py", "VAT_RATE = 20\n")
    shop.commit()
    return shop
