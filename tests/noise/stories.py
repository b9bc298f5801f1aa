"""Model-written edits, as a place in a page and what changes there. The judge is scored on them."""

from pathlib import Path


def links(*words):
    items = "".join(f'<li><a href="/to/{text.encode().hex()[:24]}">{text}</a></li>' for text in words)
    return f"<ul>{items}</ul>"


def either(old, new):
    return f"[[{old}|{new}]]"


READS = either(
    links("Ten uses for a plate compactor", "Why saws bind"), links("A week with a digger", "Mixing lime")
)
GOODS = either(
    '<div><a href="/p/1">Claw hammer</a> <span>€12.50</span></div><div><a href="/p/2">Level</a> €9</div>',
    '<div><a href="/p/3">Tape measure</a> <span>€6.00</span></div><div><a href="/p/4">Pliers</a> €14</div>',
)
TEASER_HEADINGS = [
    *("Recommended for you", "You may also like", "Related articles", "Trending now", "People also viewed"),
    *("Picked for you", "Das könnte Sie auch interessieren", "Für Sie", "Meistgelesen", "Voor jou"),
    *("Misschien vind je dit ook leuk", "Lees ook", "Recommandé pour vous", "À lire aussi"),
    *("Vous pourriez aussi aimer", "Recomendado para ti", "También te puede gustar", "Lo más visto"),
    *("Sizin için seçtiklerimiz", "Bunlar da ilginizi çekebilir", "Senin için", "猜你喜欢", "相关推荐"),
    *("看了又看", "پیشنهاد برای شما", "مطالب مرتبط", "شاید بپسندید"),
]
BANNERS = [
    ("We use cookies to give you a better visit.", "Accept all"),
    ("Diese Website verwendet Cookies.", "Alle akzeptieren"),
    ("Wij gebruiken cookies om de site te verbeteren.", "Accepteren"),
    ("Ce site utilise des cookies.", "Tout accepter"),
    ("Usamos cookies propias y de terceros.", "Aceptar"),
    ("Sitemizde çerezler kullanılmaktadır.", "Kabul et"),
    ("本网站使用 Cookie 来改善您的体验。", "全部接受"),
    ("این وب‌سایت از کوکی استفاده می‌کند.", "می‌پذیرم"),
]
ADVERT_LABELS = [
    "Advertisement",
    "Anzeige",
    "Advertentie",
    "Publicité",
    "Publicidad",
    "Reklam",
    "广告",
    "تبلیغات",
]
OFFER = either(
    '<a href="https://a.example/1">Vans from €199</a>', '<a href="https://b.example/">Learn Greek</a>'
)

_QUIET_PLACES = [
    ("menu", '[[| <a href="/jobs">Jobs</a>]]'),
    ("menu", ' <a href="/cart">Basket ([[0|2]])</a>'),
    ("foot", "<p>[[Made with care in Hull|Proudly independent since 1984]]</p>"),
    ("foot", either(links("Press", "Careers"), links("Press", "Investors", "Careers"))),
    ("foot", "<p>Build [[a81f03c|77b0e4a]], node [[3|7]]</p>"),
    ("side", READS),
    ("side", f"<h3>Popular</h3>{GOODS}"),
    ("side", '<div class="weather">Hull [[12|14]]°C, [[cloudy|sunny]]</div>'),
    ("top", '<div class="promo-bar">[[Spring sale: 10% off drills|Join our club and save]]</div>'),
    ("top", f'<div id="div-gpt-ad-1">{OFFER}</div>'),
    ("top", '[[|<div class="cookie-bar">By browsing on you agree to our use of cookies.</div>]]'),
    ("below", '[[|<div class="modal"><h2>Join our newsletter</h2><button>Subscribe</button></div>]]'),
    ("below", '<div class="chat-widget">[[We are online|Leave a message]]</div>'),
    ("main", f'<div class="ad">{OFFER}</div>'),
    ("main", f'<div class="sponsor">{OFFER}</div>'),
    ("main", f'<aside aria-label="Advertisement">{OFFER}</aside>'),
    ("main", f'<div data-ad-slot="4471">{OFFER}</div>'),
    ("main", f"<p>Sponsored: {OFFER}</p>"),
    ("main", f"<p>{OFFER.replace('<a ', '<a rel=sponsored ')}</p>"),
    ("main", f'<div class="related-posts">{READS}</div>'),
    ("main", f'<section class="recommendations"><h2>More</h2>{GOODS}</section>'),
    ("main", '<div class="for-you"><h3>For you</h3><p>[[Claw hammer|Tape measure]]</p></div>'),
    ("main", f"<section><h2>Recommended for you</h2>{links('[[Claw hammer|Tape measure]]')}</section>"),
    ("main", f"<h2>You may also like</h2>{READS}<h2>Returns</h2>"),
    ("main", '<p>Read also: <a href="/[[a|b]]">[[Why saws bind|Mixing lime by hand]]</a></p>'),
    ("main", '<div class="share"><a href="/f">Facebook [[12|15]]</a> <a href="/x">X [[3|4]]</a></div>'),
    ("main", '<div class="share-buttons"><button>Share</button> <span>[[12|15]]</span></div>'),
    ("main", '<div><a href="/f">Share on Facebook</a> <a href="/x">Share on [[Twitter|X]]</a></div>'),
    ("main", "<div><button>Like ([[12|15]])</button> <button>Share ([[3|4]])</button></div>"),
    ("main", '<nav class="breadcrumb"><a href="/">Start</a> › <a href="/h">[[Help|Support]]</a></nav>'),
    ("main", '<p><span class="views">[[412|436]]</span></p>'),
    ("main", '<p><i class="fa fa-eye"></i> [[412|436]]</p>'),
    ("main", '<p><span id="clock">[[14:02|14:07]]</span></p>'),
    ("main", "<dl><dt>Views</dt><dd>[[412|436]]</dd></dl>"),
    ("main", "<div><div>[[412|436]]</div><div>views</div></div>"),
    *(("main", f"<div><h2>{heading}</h2>{GOODS}</div>") for heading in TEASER_HEADINGS),
    *(("top", f"[[|<div class=x1><p>{text}</p><button>{yes}</button></div>]]") for text, yes in BANNERS),
    *(("below", f"[[<div>{text} <button>{yes}</button></div>|]]") for text, yes in BANNERS),
    *(("main", f"<div><small>{label}</small><p>{OFFER}</p></div>") for label in ADVERT_LABELS),
]

_TELLING_PLACES = [
    ("main", '<div class="cookie-notice"><h2>Cookies</h2><p>We keep cookies for [[13|25]] months.</p></div>'),
    (
        "main",
        '<section id="cookies"><p>[[Three|Four]] cookies are set.</p><a href="/c">Accept them</a></section>',
    ),
    ("main", '<div class="cookie"><h3>Oat cookie</h3><p>€[[1.20|1.40]]</p><button>Add</button></div>'),
    ("main", '<div class="consent"><p>Under [[16|18]]s need a parent\'s consent.</p></div>'),
    ("main", '<div class="menu"><h2>Lunch</h2><ul><li>Soup €[[5|6]]</li><li>Pie €9</li></ul></div>'),
    (
        "main",
        '<div class="menu"><p><a href="/soup">Soup €[[5|6]]</a></p><p><a href="/pie">Pie €9</a></p></div>',
    ),
    ("main", '<div class="share-price">Share price: [[412|436]]p</div>'),
    ("main", '<div class="share"><p>Each share costs €[[12|15]]; follow the form below.</p></div>'),
    ("main", '<div class="social-security"><p>The contribution is [[9.3|9.6]]%.</p></div>'),
    ("main", '<div class="plan popular"><h3>Team</h3><p>$[[29|24]]</p><a href="/buy">Buy</a></div>'),
    (
        "main",
        '<div class="plan"><p>Most popular</p><h3>Team</h3><p>$[[29|24]]</p><a href="/buy">Buy</a></div>',
    ),
    ("main", '<a class="plan recommended" href="/buy"><h3>Team</h3><p>$[[29|24]] a month</p></a>'),
    ("main", '<div class="popular"><p>Most popular</p><ul><li>[[Phone|Mail]] support</li></ul></div>'),
    ("main", "<div><h2>Recommended for you</h2><p>Take [[2|3]] tablets a day.</p></div>"),
    ("main", '<section id="advertising"><h2>Advertising</h2><p>We [[never |]]sell your data.</p></section>'),
    (
        "main",
        '<section id="ads"><h2>Ads</h2><p>We [[never |]]share your e-mail with advertisers.</p></section>',
    ),
    ("main", '<div class="yYag_VAd2NXLT"><a href="/h">Harbour Hotel, [[4|5]] stars</a></div>'),
    ("below", '<section id="publicity"><h2>Publicity</h2><p>We [[never |]]name our customers.</p></section>'),
    ("below", '<div id="feedback"><h2>9. Feedback</h2><p>We [[may|will]] own your ideas.</p></div>'),
    ("main", '<aside class="footnote"><a href="#r">1</a> Not on [[Sundays|Mondays]]</aside>'),
    ("main", '<div class="ad-rates"><p>A full page costs €[[900|950]].</p></div>'),
    (
        "main",
        '<section id="sharing"><h2>Sharing</h2><p>We share data with [[Google|Facebook]].</p></section>',
    ),
    ("main", '<section id="newsletter"><h2>Newsletter</h2><p>We keep addresses [[2|5]] years.</p></section>'),
    ("main", '<section id="copyright"><h2>Copyright</h2><p>You may [[not |]]copy our manuals.</p></section>'),
    ("main", '<section id="feedback"><h2>Feedback</h2><p>We [[may|will]] own your ideas.</p></section>'),
    ("main", '<div class="subscribe"><p>Monthly: €[[9|11]]</p><button>Subscribe</button></div>'),
    ("main", "<aside><p>Note: the yard shuts at [[16|15]]:00 on Fridays.</p></aside>"),
    ("main", '<aside><p>Price: €[[49|59]]</p><a href="/buy">Buy</a></aside>'),
    ("main", "<article><header><p>Closes [[3|10]] May</p></header><p>Tender for paving.</p></article>"),
    ("main", "<footer><p>* Prices exclude [[19|21]]% VAT.</p></footer>"),
    ("main", '<div class="banner"><p>[[|The Leeds depot is closed until Monday.]]</p></div>'),
    ("main", '<div class="countdown">Closes [[3|10]] May</div>'),
    ("main", '<div class="counter">[[12|11]] seats left</div>'),
    ("main", '<p class="clock">Wall clock, €[[19|24]]</p>'),
    (
        "main",
        "<table><tr><th>Plan</th><th>Views</th></tr><tr><td>Team</td><td>[[1200|1500]]</td></tr></table>",
    ),
    (
        "main",
        "<table><tr><th>Ferry</th><th>Leaves</th></tr><tr><td>Hull</td><td>[[18:30|19:00]]</td></tr></table>",
    ),
    ("main", "<dl><dt>Starts</dt><dd>Monday, 1 March 2027, [[10:00|11:00]]</dd></dl>"),
    ("main", "<h2>Hearing</h2><p>[[Monday, 1|Tuesday, 2]] March 2027, 10:00</p>"),
    ("main", "<select><option>Red</option>[[|<option>Blue</option>]]</select>"),
    ("main", "<details><summary>Refunds</summary><p>Within [[30|14]] days.</p></details>"),
    ("main", f"<h2>Latest news</h2>{either(links('Depot opens'), links('Recall of saws', 'Depot opens'))}"),
    ("main", '<h2>Related documents</h2><p><a href="/[[a|b]].pdf">Tariff</a></p>'),
    (
        "main",
        '<div class="recent-posts">[[|<p><a href="/2">Recall of saws</a></p>]]<a href="/1">Hull</a></div>',
    ),
    ("side", '<div class="buy"><p class="price">€[[49|59]]</p><button>Add to basket</button></div>'),
    ("side", "<p>[[In stock|Sold out]]</p>"),
    ("side", "<h3>Key dates</h3><p>Applications close on [[3|10]] May.</p>"),
    ("side", "<h3>Opening hours</h3><p>Saturday 09:00–[[13|12]]:00</p>"),
    ("side", "<h3>Key facts</h3><p>Minimum order: [[10|25]] units</p>"),
    ("main", "<table><tr><td>Visits</td><td>[[1,204|1,377]]</td></tr><tr><td>Tests</td><td>9</td></table>"),
    ("top", '[[|<div role="alert">All depots are closed today because of the storm.</div>]]'),
    ("top", '[[|<div class="notice">From 1 May our prices rise by 4%.</div>]]'),
    ("below", "<section><h2>Fees</h2><p>A late return costs €[[20|35]] a day.</p></section>"),
    ("below", "<div><h2>Liability</h2><p>We are [[not |]]liable for damage to your ground.</p></div>"),
]


_QUIET_LINES = {
    "clock": """
        Current time: [[14:02|14:07]]
        Server time is [[09:15:02|09:20:44]] UTC
        Page generated on [[3|4]] March 2027 at 10:[[12|40]]
        Last refreshed [[10:41|10:46]] AM
        It is [[3:15|4:20]] pm in London
        [[Monday, 1|Tuesday, 2]] March 2027, [[10:12|08:40]]
        [[14:02:11|14:07:53]]
        Data as of 2027-03-02T[[09:00:04|09:05:09]]Z
        Today is [[Monday, March 1|Tuesday, March 2]], 2027
        Time: [[14:02:11|14:07:53]]
        Now: 2027-03-02 [[14:02|14:07]]
        Local time in Lisbon: [[14:02|15:31]]
        This page was generated at [[14:02:11|14:07:53]].
        Stand: 02.03.2027, [[09:00|09:05]] Uhr
        Aktuelle Uhrzeit: [[09:00:12|09:05:40]]
        Es ist [[09:12|09:47]] Uhr
        Seite erstellt am 02.03.2027 um [[09:12:03|09:47:15]]
        Uhrzeit: [[09:12:03|09:47:15]]
        Laatst bijgewerkt op 2 maart 2027 om [[09:00|09:05]] uur
        Het is nu [[14:02|14:07]]
        Dernière mise à jour : 02/03/2027 à [[09h00|09h05]]
        Il est [[14 h 02|14 h 07]]
        Page générée le 2 mars 2027 à [[14:02:11|14:07:53]]
        Última actualización: 2 de marzo de 2027, [[09:00|09:05]] h
        Hora actual: [[14:02|14:07]]
        Son güncelleme: 02.03.2027 [[09:00|09:05]]
        Saat: [[14:02:11|14:07:53]]
        Şu an saat [[14:02|14:07]]
        Sayfa 02.03.2027 [[14:02:11|14:07:53]] tarihinde oluşturuldu
        当前时间：2027年3月2日 [[14:02:11|14:07:53]]
        北京时间 [[14:02:11|14:07:53]]
        页面生成于 2027-03-02 [[14:02:11|14:07:53]]
        最后更新：2027-03-02 [[09:00|09:05]]
        آخرین به‌روزرسانی: ۱۴۰۵/۱۲/۱۱ ساعت [[۰۹:۰۰|۰۹:۰۵]]
        ساعت: [[۱۴:۰۲:۱۱|۱۴:۰۷:۵۳]]
        امروز: [[دوشنبه ۱۰|سه‌شنبه ۱۱]] اسفند ۱۴۰۵
        Sale ends in [[02:14:09|01:58:41]]
        Offer ends in 2 days, [[4 hours, 12|3 hours, 55]] minutes
    """,
    "relative time": """
        Updated [[this week|over a week ago]]
        Updated [[over 1 year|almost 2 years]] ago
        Last updated[[3|4]] months ago
        [[Diese Woche|Vor über einer Woche]] aktualisiert
        Meer dan [[2|3]] weken geleden bijgewerkt
        Mis à jour [[cette semaine|il y a plus d'une semaine]]
        Actualizado hace más de [[2|3]] meses
        Posted [[5 minutes|2 hours]] ago
        Updated [[just now|3 minutes ago]]
        Last seen [[an hour|3 hours]] ago.
        By Dana Reyes, [[2|3]] days ago
        This article was last updated [[2|3]] days ago.
        Edited [[yesterday|2 days ago]]
        Asked [[3h|1d]] ago by a customer
        Published [[last week|2 weeks ago]]
        Posted [[6 days ago|2 March 2027]]
        Veröffentlicht vor [[5 Minuten|einer Stunde]]
        Vor [[2|3]] Tagen aktualisiert
        Vor [[2|3]] Stunden gepostet
        [[5 minuten|2 uur]] geleden geplaatst
        Bijgewerkt: [[een uur|3 uur]] geleden
        Publié il y a [[5 minutes|2 heures]]
        Mis à jour il y a [[moins d'une minute|4 min]]
        Publicado hace [[5 minutos|2 horas]]
        Actualizado hace [[unos segundos|un día]]
        [[5 dakika|2 saat]] önce güncellendi
        [[5 dakika|2 saat]] önce yazıldı
        发布于 [[5分钟|2小时]]前
        [[3 分钟|1 小时]]前更新
        [[۵ دقیقه|۲ ساعت]] پیش
        [[۵ دقیقه|۲ ساعت]] قبل منتشر شد
    """,
    "counter": """
        [[1,284|1,301]] people have read this page
        Esta página ha sido visitada [[312|355]] veces
        Bereits [[312|355]] Aufrufe
        Visitors so far: [[10432|10477]]
        Utilisateurs qui ont trouvé cela utile : [[12 sur 20|13 sur 22]]
        [[12 von 20|13 von 22]] fanden dies hilfreich
        [[1,204|1,219]] views
        Views: [[981|1,002]]
        [[1.2K|1.3K]] views · [[14|15]] comments
        This page has been viewed [[10,412|10,436]] times.
        This page has been accessed [[10,412|10,436]] times.
        [[12|19]] people are looking at this right now
        [[1 person is|4 people are]] viewing this
        Visitors: [[004512|004533]]
        [[37|41]] users are online
        There are currently [[37|41]] visitors on the site
        Currently online: [[37|41]]
        [[23|31]] readers right now
        [[10|20]] people are viewing this page
        [[1,200|1,250]] views
        👁 [[412|436]]
        [[14|17]] people have this in their cart
        [[1.204|1.219]] Aufrufe
        Besucher: [[4512|4533]]
        Dieser Artikel wurde [[412|436]] Mal gelesen.
        Gerade sehen [[12|19]] Personen diese Seite an
        Zurzeit sind [[12|19]] Besucher online
        [[12|19]] Personen sehen sich das gerade an
        [[412|436]] keer bekeken
        Aantal bezoekers: [[4512|4533]]
        Er zijn nu [[12|19]] bezoekers online
        [[12|19]] mensen bekijken dit nu
        [[1 204|1 219]] vues
        Nombre de visites : [[4512|4533]]
        [[12|19]] personnes consultent cette page
        [[12|19]] personnes en ligne
        Cet article a été lu [[412|436]] fois
        [[1.204|1.219]] visitas
        [[12|19]] personas están viendo esta página
        Hay [[12|19]] personas conectadas
        Número de visitas: [[4512|4533]]
        [[1.204|1.219]] görüntülenme
        Bu haber [[412|436]] kez okundu
        Bu ürünü şu anda [[12|19]] kişi inceliyor
        Toplam ziyaretçi: [[4512|4533]]
        Bu sayfa [[412|436]] kez ziyaret edildi
        阅读量：[[1204|1219]]
        当前有[[12|19]]人正在浏览
        本文已被阅读[[412|436]]次
        当前在线：[[12|19]]人
        您是第[[4512|4533]]位访客
        浏览 [[1.2万|1.3万]]
        [[۱۲۰۴|۱۲۱۹]] بازدید
        [[۱۲|۱۹]] نفر در حال مشاهده این صفحه هستند
        بازدید امروز: [[۴۱۲|۴۳۶]]
        این مطلب [[۴۱۲|۴۳۶]] بار بازدید شده است
    """,
    "request id": """
        Reference #[[18.4f2d1002.1712345678.9ab3c1|18.7e2d1002.1712349999.77f0d2]]
        Request ID: [[7f3a9c21-04be|b81d77e0-9a1c]]
        Ray ID: [[81f3a2c49d|82b7e1f05a]]
        Trace: [[4bf92f3577b34da6a3ce929d0e0e4736|00f067aa0ba902b7c1d2e3f4a5b6c7d8]]
        [[550e8400-e29b-41d4-a716-446655440000|7c9e6679-7425-40de-944b-e07fc1f90ae7]]
        Served by web-[[03|11]] in [[41|58]] ms
        Page rendered in [[0.042|0.057]] seconds
        Request [[a81f03c9d2|77b0e4a1fc]]
        Anfrage-ID: [[a81f03c9|77b0e4a1]]
        Verzoek-ID: [[a81f03c9|77b0e4a1]]
        ID de requête : [[a81f03c9|77b0e4a1]]
        ID de solicitud: [[a81f03c9|77b0e4a1]]
        İstek kimliği: [[a81f03c9|77b0e4a1]]
        请求ID：[[a81f03c9|77b0e4a1]]
        شناسه درخواست: [[a81f03c9|77b0e4a1]]
    """,
    "copyright year": """
        © [[2026|2027]] Harbour Tools
        Copyright 2009–[[2026|2027]] Harbour Tools Ltd. All rights reserved.
        Copyright Harbour Tools [[2026|2027]]
        Telif hakkı [[2026|2027]] Liman
        版权所有 [[2026|2027]] 港口工具
        © [[۱۴۰۴|۱۴۰۵]] تمامی حقوق محفوظ است
    """,
}

_TELLING_LINES = """
    The deposit is [[150|175]].
    Visits: [[2|4]]
    You may read this article [[3|5]] times.
    [[412|436]] people visited the testing centre
    Drafts updated more than [[30|14]] days ago are deleted.
    Last updated: [[March 2|April 9]], 2027 at 12:00 AM
    Bids close at [[12:00|14:00]] on 3 March 2027.
    Deadline: 2027-03-02 [[12:00:00|17:00:00]] UTC
    Submit by 2027-03-[[02|09]] 23:59:59
    Doors: [[19:00|19:30]]
    Time: [[19:00|19:30]]
    [[19:00|19:30]]
    Last updated: [[2|9]] March 2027
    Open Monday to Friday, 08:00–[[17:00|16:00]]
    Prices are updated daily at [[06:00|07:00]].
    The next auction is on [[Monday, 1|Tuesday, 2]] March 2027, 10:00.
    Course record: [[2:04:11|2:03:52]]
    Duration: [[01:12:45|01:14:02]]
    Delivery in [[3|5]] days
    We refund purchases made less than [[30|14]] days ago.
    Your last inspection must have been at most [[12|6]] months ago.
    Only [[3|2]] left in stock
    [[12|8]] places available
    The room holds [[12|19]] people.
    Up to [[5|3]] users
    [[25|15]] users
    Includes [[10,000|5,000]] page views
    [[10,000|5,000]] page views per month
    [[500|250]] downloads
    Each proposal needs [[2|3]] reviews.
    Maximum visitors: [[12|8]]
    The museum had [[41,212|43,907]] visitors last year.
    The council received [[412|436]] comments on the plan.
    Version [[2.4.1|2.4.2]]
    SHA-256: [[4bf92f3577b34da6a3ce929d0e0e4736|00f067aa0ba902b7c1d2e3f4a5b6c7d8]]
    Latest commit [[a81f03c9d2|77b0e4a1fc]]
    Order code: [[HT-20451|HT-20452]]
    Pay to IBAN [[NL91ABNA0417164300|NL20INGB0001234567]]
    Call 020 7946 [[0018|0019]]
    Copyright lasts until [[2046|2066]].
    © 2027 [[Harbour Tools|Quay Holdings]]
    Rate: [[4.25|4.50]]% (updated [[5|9]] minutes ago)
    [[12|19]] people are viewing this drill at €[[49|59]]
    Orders are processed in [[1.5|2.5]] days.
    Die Frist endet am [[15|22]].03.2027 um 12:00 Uhr.
    Bitte kündigen Sie vor [[3|6]] Monaten Laufzeit schriftlich.
    Höchstens [[12|8]] Besucher pro Führung
    Lieferzeit: [[3|5]] Tage
    Inschrijven kan tot [[15|22]] maart 2027 om 12:00 uur.
    Nog [[3|2]] op voorraad
    Il y a [[3|5]] jours de délai.
    Il y a [[12|8]] places.
    Date limite : [[15|22]] mars 2027 à 12h00
    El plazo termina el [[15|22]] de marzo a las 12:00.
    El precio incluye [[2|3]] visitas.
    Son başvuru: [[15|22]].03.2027 17:00
    İptal, en geç [[3|7]] gün önce bildirilmelidir.
    Kontenjan: [[12|8]] kişi
    Saat: [[19:00|19:30]]
    报名截止时间：2027年3月[[15|22]]日 17:00:00
    请在出发[[3|7]]天前取消。
    限[[12|8]]人
    开标时间：2027-03-[[15|22]] 09:30:00
    会议于北京时间[[14:00|15:00]]举行。
    مهلت ثبت‌نام: [[۱۵|۲۲]] اسفند ساعت ۱۲:۰۰
    قیمت: [[۱۲۰|۱۳۵]] هزار تومان
    لغو باید [[۳|۷]] روز قبل از سفر اعلام شود.
    ظرفیت: [[۱۲|۸]] نفر
"""


def _lines(text):
    return [("main", f"<p>{line.strip()}</p>") for line in text.strip().splitlines()]


def _file(name):
    return [("main", line) for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()]


BY_REASON = {reason: _lines(text) for reason, text in _QUIET_LINES.items()}
NOISE = _QUIET_PLACES + _file("quiet_lines.txt") + [story for each in BY_REASON.values() for story in each]
NEWS = _TELLING_PLACES + _file("telling_lines.txt") + _lines(_TELLING_LINES)
