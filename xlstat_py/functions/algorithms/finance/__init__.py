"""What the financial families share: compounding, searches for a rate, and coupon calendars."""
