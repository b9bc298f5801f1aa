"""Pages for the web tests."""

from tests.support.site import page


def shop(price, stock="InStock"):
    offer = f'{{"@type": "Offer", "price": "{price}", "priceCurrency": "EUR", "availability": "{stock}"}}'
    product = f'{{"@context": "https://schema.org", "@type": "Product", "name": "Kettle", "offers": {offer}}}'
    return page(f'<script type="application/ld+json">{product}</script><h2>Kettle</h2><p>{price} €</p>')


def busy_terms(days=30, tip="Keep the pallets dry in winter.", offer="Spring offers"):
    """`tip` is noise that looks like content, and `offer` stands where edits are quiet."""
    body = f"""<h2>Payment</h2><p>We invoice on dispatch. Payment is due within {days} days. Late payment
bears interest.</p><h2>Returns</h2><p>Unused goods may be returned in their packaging.</p>
<div class="wisdom"><p>{tip}</p></div>"""
    menu = f'<nav><a href="/">Home</a> <a href="/shop">Shop</a> <a href="/offers">{offer}</a></nav>'
    return page(body).replace("<main>", f"{menu}<main>")
