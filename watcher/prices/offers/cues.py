"""The words, in many languages, and the class names that tell a product's price from other amounts."""

from __future__ import annotations

import re
from functools import lru_cache


def _words(*lines: str) -> re.Pattern[str]:
    """Matches at the start of a word; scripts without spaces match anywhere."""
    return re.compile(rf"(?<![a-zà-ÿа-я])(?:{'|'.join(lines)})")


FORMER = _words(
    r"was\b|were\b|list price|regular|reg\b|original|rrp|msrp|m\.?r\.?p|srp|retail|compare|previous",
    r"old price|normally|worth|value\b|statt|uvp|vorher|bisher|ehem|preisempf|alter preis|au lieu de|avant\b",
    r"ancien|conseillé|barré|antes|anterior|pvpr?\b|normal|habitual|recomendado|de:|listino|consigliato",
    r"anziché|invece|precedente|adviesprijs|van\b|ord\.|før\b|tidigare|vejl|původní|běžná|pôvodná|bežná",
    r"przed|regularna|najniższa|vechi|prp|eredeti|старая|было|стара|定価|通常|参考|原价|原價|市價|市场价",
    r"定價|정가|소비자가|giá gốc|niêm yết",
    r"(?:without|before) discount|30[ -](?:derniers|days? (?:low|best)|tage[ -]best)",
    r"(?:last|past|letzten|ultimi|últimos|afgelopen|senaste|ostatnich|posledních) 30\b",
)
# Of those, the ones that are the price when there is no other.
REGULAR = _words(r"regular|normal\b|habitual|běžná|bežná|通常|^retail price")
EXTRA = _words(
    r"shipping|delivery|postage|p&p|freight|import|deposit|fee\b|fees\b|warranty|protection|insurance",
    r"gift ?(?:wrap|card|cert)|(?:ships?|shipped|delivered) (?:for|at)\b|handling|surcharge|s&h",
    r"(?:used|refurbished|b-stock|open box|gebraucht|b-ware|d'occasion|usat[oi]|usados?) "
    r"(?:\w+ )?(?:from|for|ab|à|da|de)\b",
    r"versand|liefer|porto|pfand|garantie|livraison|frais|expédition|[ée]co-?part|dont\b|env[ií]o|entrega",
    r"frete|portes|despacho|spedizion|consegna|garanzia|verzend|bezorg|frakt|fragt|toimitus|dostaw|wysyłk",
    r"doprav|poštovn|szállítás|livrare|transport|kargo|доставк|самовывоз|送料|运费|運費|免運|배송|vận chuyển",
    r"ongkir",
)
SAVING = _words(
    r"sav(?:e|ings?)\b|off\b|discount|coupon|voucher|cash ?back|rebate|credit|reward|bonus|points|earn|spar",
    r"erspar|rabat|gutschein|économi|economi|remise|réduction|ahorr|descuento|desconto|poup|risparmi|sconto",
    r"buono|bespaar|korting|oszczęd|ušetř|ušetr|sleva|zľava|reducere|indirim|скидк|эконом|выгода|бонус|кешб",
    r"кэшб|знижк|割引|ポイント|节省|省|折|优惠券|할인액|적립|쿠폰|tiết kiệm",
)
TAX = _words(r"(?:vat|tax(?:es)?|gst|mwst|ust|tva|iva|btw|moms|dph|ндс)\b")
# "Free delivery" and "incl. VAT" speak of the price, and announce no amount of their own.
INCLUDED = _words(
    r"(?:free|with|inc|incl|including|inkl|gratis|kostenloser?|mit|avec|con|com)\.? (?:\d+ ?% )?[\w&]+",
    r"after \w+|\w+ (?:included|gratuite?|offerte|gr[aá]tis|inclus[eo]?|incluido|inklusive)\b",
    r"\w+\.? in[ck]l\W*$",
)
CONDITIONAL = _words(
    r"members?\b|club\b|subscri|student|trade\b|wholesale|loyalty|mitglied|abonn|adhérent|socios?\b|medlem"
)
THRESHOLD = _words(
    r"over\b|above|under\b|orders?\b|spend|minimum|up to|less than|more than|bestellwert|über\b|bis zu|dès",
    r"d'achat|jusqu|supérieur|superior|acima|más de|oltre|vanaf|boven|powyżej|nad\b|peste|üzeri|свыше|заказ",
    r"以上|滿|满|이상",
)
INSTALMENT = _words(
    r"\d+ ?x\b|x ?\d|instal|payments|financ|monthly|month\b|mo\b|week|raten?\b|monat|mtl|mois|mensual|fois",
    r"cuotas|mes\b|mês|parcela|juros|rata\b|mese|maand|mnd|mån|md\b|raty?\b|mies|splát|měs|lun[aă]\b|taksit",
    r"мес|рассроч|кредит|міс|emi\b|分期|月々|개월|trả góp",
)
NET = _words(
    r"ex(?:cl?)?\.? ?(?:vat|tax|gst|btw)|excluding|ht\b|netto|zzgl\.? mwst|bez (?:dph|vat)|sin iva|\+ ?iva"
    r"|税抜"
)
PRESENT = _words(
    r"now\b|only\b|price|sale\b|today|our\b|buy it now|current bid|jetzt|nur\b|preis|prix|precio|preço|por\b",
    r"prezzo|prijs|pris|hinta|cena|preț|pret\b|ár\b|fiyat|цена|ціна|стоимость|τιμή|価格|价|價|판매가|가격",
    r"giá|harga|ราคา|السعر",
)
PRICE_NAME = _words(
    r"price|cost|amount|fee|fare|preis|prix|tarif|precio|preço|preco|prezzo|prijs|pris|hinta|cena|preț",
    r"pret\b|ár\b|fiyat|цена|ціна|стоимость|τιμή|価格|价格|價格|料金|가격|giá|harga|ราคา|سعر|month|year",
    r"annual",
)
_CAPTION = re.compile(
    r"(?:(?:our|your|sale|deal|special|online|web|unser|ihr|notre|nuestro|ваша) )?(?:price|now|preis|prix"
    r"|precio|preço|prezzo|prijs|pris|hinta|cena|preț|fiyat|цена|ціна|価格|价格|價格|판매가|total)"
)
PER_UNIT = re.compile(
    r"\W{0,3}(?:/|per |pro |je |par |le |por |al |za |за )\s?(?:\d+ ?)?"
    r"(?:k?g|kilo\w*|m?l|lit\w+|cl|oz|ounce|fl|lb|count|unit\w*|meter|mètre|кг|л)\b"
)
BUY = _words(
    r"add to (?:\w+ )?(?:cart|bag|basket|trolley)|buy\b|order now|pre-?order|place bid|warenkorb",
    r"einkaufswagen|kaufen|panier|acheter|carrito|carro\b|cesta|comprar|carrinho|sacola|carrello|acquista",
    r"compra\b|winkelwagen|winkelmand|varukorg|köp|kurv|kjøp|ostoskori|koszyka|kup\b|košík|koupit|kúpiť",
    r"kosárba|[iî]n co[sș]|cumpără|sepete|корзину|купить|купити|кошик|καλάθι|カートに|購入|购物车|購物車",
    r"购买|購買|장바구니|구매|giỏ hàng|mua ngay|keranjang|السلة",
)
OTHER_GOODS = _words(
    r"related|similar|recommend|you (?:may|might)|also (?:like|bought|viewed|need)|bought together",
    r"recently viewed|sponsored|more from|customers (?:who|also)|goes (?:well )?with|complete the",
    r"pairs? (?:well )?with|ähnliche|kunden|empfehl|könnte|zuletzt|similaires|aimerez|associés|également",
    r"relacionad|también|também|simili|correlati|potrebbe|gerelateerde|anderen|podobn|polecane|související",
    r"benzer|похожие|рекоменд|также|с этим|関連|おすすめ|推荐|推薦|相关|相關|추천",
)

_NEIGHBOURS = (
    r"related|recommend|\brecs?\b|\breco\b|similar|\bsims\b|up ?sell|cross ?sell|recent|viewed|sponsor"
    r"|\balso\b|suggest|together"
)
_NAME_CUES = {
    "price": r"price|preis|prix|precio|preco|prezzo|prijs|\bpris\b|cena|fiyat|\bpret\b|\bprc\b"
    r"|\bcost\b|amount|money",
    "present": r"\b(?:current|final|sale|now|our|special|actual|selling|offer|new|main|promo"
    r"|deal|best|discounted|reduced|primary|big|large)(?:price)?\b",
    "former": r"\b(?:old|was|before|previous|prev|original|orig|compare|rrp|msrp|mrp|uvp|retail"
    r"|former|crossed|barre|antes|listprice|list price|price list|market)(?:price)?\b",
    "regular": r"\b(?:regular|normal|standard|base)\b",
    "struck": r"strike|line through|linethrough|\bstroke\b|crossed out",
    "extra": r"shipping|\bship\b|delivery|postage|versand|livraison|frete|warranty|insurance|instal+ment"
    r"|financ|monthly|\bparcel|klarna|afterpay|credit|\bemi\b|coupon|\bsav(?:e|ings?)\b"
    r"|\bper unit|unit price|price unit|\bppu\b|bonus|loyalty|\bpoints\b|\beco\b|\bconv",
    "neighbours": _NEIGHBOURS,
    "others": rf"{_NEIGHBOURS}|carousel|slider|swiper|\bslick|\bowl\b|accessor|bundle|bestseller|comparison",
    "chrome": r"mini ?cart|cart (?:drawer|total|summary)|subtotal|\bnav|\bmenu|footer|\bmodal|popup|popover"
    r"|\breviews?\b|\bcomments?\b|filter|facet|refine|newsletter|cookie|announcement|\btop ?bar"
    r"|tooltip",
    "product": r"\bpdp\b|buy ?box|product (?:info|main|detail|summary|single|view|essential|page|form|shop)",
    "hidden": r"(?:^|\| )(?:hidden|hide|d none|is hidden)(?: \||$)",
}
_NAME_PATTERNS = {cue: re.compile(pattern) for cue, pattern in _NAME_CUES.items()}
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_\d]+")


@lru_cache(maxsize=8192)
def name_cues(names: str) -> frozenset[str]:
    """What an element's class, id and the like say about it."""
    words = " | ".join(_WORD_BREAK.sub(" ", name).strip().lower() for name in names[:400].split())
    found = frozenset(cue for cue, pattern in _NAME_PATTERNS.items() if pattern.search(words))
    return found - {"hidden"} if _SHOWN_WHEN_WIDE.search(names) else found


def is_other_price(label: str) -> bool:
    """Whether these words announce an amount that is not the price: a former one, a fee or a saving."""
    label = re.split(r"\d", label.lower())[-1]
    return any(words.search(label) for words in (FORMER, EXTRA, SAVING))


def is_price_caption(label: str) -> bool:
    """Whether these words say only that a price follows ("Our price"), and name no thing."""
    rest = INCLUDED.sub("", label.lower()).strip(" .:()")
    return bool(_CAPTION.fullmatch(rest) if rest else TAX.search(label.lower()))
