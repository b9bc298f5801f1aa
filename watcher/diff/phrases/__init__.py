"""How pages write clocks, ages, counters and ids.

Each list runs: English, German, Dutch, French, Spanish, Turkish, Chinese (and Japanese), Persian.
`\\d` matches the digits of every script. A phrase is listed only where it cannot as well be a term of
business: "3 days ago" is here and "in 3 days" is not.
"""
