from catalogue import COUPONS, PRICES


def test_nothing_is_free():
    assert min(PRICES.values()) > 0


def test_no_coupon_takes_off_more_than_half():
    assert max(COUPONS.values()) <= 50
