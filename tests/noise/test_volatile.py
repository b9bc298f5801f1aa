"""Lines in the middle of the content, where only their words can tell noise from news."""

import pytest

from tests.diff.pages import alerted, edits, page, sides

NOISE = {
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

NEWS = """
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


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def pages(line):
    return [page(f"<p>{text}</p>") for text in sides(line)]


@pytest.mark.parametrize(("line", "reason"), [(line, key) for key in NOISE for line in lines(NOISE[key])])
def test_a_line_that_changes_by_itself_is_ignored_with_its_reason(line, reason):
    assert {edit.ignored for edit in edits(*pages(line))} == {reason}


@pytest.mark.parametrize("line", lines(NEWS))
def test_any_other_figure_counts(line):
    assert alerted(*pages(line))
