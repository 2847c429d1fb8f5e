"""What the shop sells, in cents."""

PRICES = {"tea": 350, "biscuits": 250, "marmalade": 500}
COUPONS = {"WINTER10": 10}
