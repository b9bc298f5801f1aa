"""Refusals in a site's own words, known by the signs that they share.

No one sign is enough: a shop is sorry too, and a pool can be unavailable. Patterns are for lower-case text,
and run: English, German, Dutch, French, Spanish, Turkish, Chinese, Persian.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

_SIGNS = {
    "apology": (
        r"\b(?:sorry|w?h?oo+ps|uh.?oh|oh no|whoa|apologi[sz]e|inconvenience|your patience|bear with us)",
        "(?:ihre|uw|je) geduld|votre patience|[st]u paciencia",
        r"hoppla|\bups\b|entschuldig|tut uns leid|ihr verständnis|\boeps|excuses|ongemak",
        r"\boups|désolé|excuser|¡vaya|lo sentimos|disculp|molestias|üzgünüz|özür|\bhay aksi",
        "抱歉|对不起|哎呀|糟糕|谅解|متأسف|متاسف|پوزش|عذر",
    ),
    "trouble": (
        r"unavailable|unreachable|(?:not|n't) (?:currently )?(?:available|supported|exist|working)|offline",
        r"\berror|trouble|(?:a|gateway|having) problem|high (?:traffic|demand)|only available in|glitch"
        r"|something broke|hiccup|outage|overload|\bblocked|denied|forbidden|not allowed",
        r"limit exceeded|(?:n't|not|unable to) (?:be )?(?:load|find|found|serve|reach|process|display)",
        r"session has ended|plus disponible|nothing (?:here|at this)|you(?:'re| are) lost|dead end"
        r"|too (?:quickly|fast|many)|unsupported|(?:connection|request|query) (?:failed|timed out)"
        r"|volume of (?:traffic|visitors)|(?:may|might) (?:be|have been) (?:broken|(?:re)?moved|deleted)",
        "nicht (?:verfügbar|erreichbar|möglich|gefunden|geladen)|(?<!keine )störung(?!en)|fehler|gesperrt"
        "|überlastet|verschoben oder|gelöscht oder",
        r"niet (?:beschikbaar|bereikbaar|gevonden|laden)|storing|\bfout|geblokkeerd",
        "indisponible|inaccessible|introuvable|erreur|bloqué|non autorisé|problème|panne",
        "no (?:está )?disponible|no (?:hemos |se ha )?(?:podido|encontr)|bloquead|fuera de servicio",
        r"ulaşılam|erişilem|kullanılam|bulunama|veremiyor|\bhata|engellen|\bsorun",
        "不可用|无法(?:访问|加载|打开|显示)|不存在|找不到|错误|出错|故障|拦截|限制|繁忙",
        "در دسترس نیست|مسدود|محدود شده|خطا|مشکل|اختلال|یافت نشد|پیدا نشد|امکان.?پذیر ن",
    ),
    "challenge": (
        r"\bhold (?:on|tight)|(?:one|just a) (?:moment|second)|please wait|(?:cookies|javascript) required",
        r"\b(?:a (?:ro)?bot|looks automated|captcha|verify(?:ing)? (?:you|that)|human verif)"
        r"|a (?:person|human)\b|hang (?:on|tight)",
        r"een mens\b|robot değil|ein mensch\b|\b(?:un|kein|geen) (?:ro)?bot\b",
        "bitte warten|überprüf|roboter|even (?:geduld|wachten|controleren)|verificatie|patiente[rz]|vérifi",
        "espere|verificando|bekleyin|doğrulayın|(?:安全|完成|进行|人机)验证|稍候|ربات|صبر کنید",
    ),
    "retry": (
        r"try again|try later|(?:come|check) back|\bback (?:soon|shortly|online|at|in)\b|\bbe back|refresh",
        r"reload|home ?page|to (?:continue|go on|proceed)|working (?:on|to)|(?:update|upgrade) your",
        "später|erneut|(?:gleich|bald|in kürze) (?:wieder|zurück)|startseite|opnieuw|later nog"
        "|(?:zo|snel) (?:weer )?terug",
        "réessay|plus tard|reven(?:ons|ez)|de retour|de nuevo|vuelve|volve(?:re)?mos",
        "tekrar dene|daha sonra|döneceğiz|ana ?sayfa|稍后|重试|刷新|返回首页|دوباره|بعدا|برمی.?گردیم",
    ),
    "later": (
        r"again (?:later|soon|shortly|in a)|back (?:later|in an?\b)|few minutes|temporar|später"
        r"|vorübergehend",
        r"\blater (?:opnieuw|nog|terug)|tijdelijk|plus tard|más tarde|unos minutos|temporalmente|daha sonra",
        "geçici|稍后|暂时|بعدا|موقت",
    ),
    "works": (
        r"upgrading|under construction|(?:some )?work on (?:the|our) (?:web)?site|en travaux|mejorando",
        "being (?:upgraded|updated)|downtime|wir arbeiten|we werken aan|estamos trabajando|güncelliyoruz",
        "maintenance|improvements|wartung|onderhoud|mantenimiento|bakım|维护|升级|تعمیر|به.?روز.?رسانی",
    ),
    "web": (
        r"\b(?:(?:web)?site|page|server|service|your request|requests|this request|browser|ip|url"
        r"|this address|cookies|visitors from)\b",
        r"\bseite|webseite|anfrage|unser angebot|pagina|verzoek|requête|navigateur|serveur",
        "página|sitio|servidor|solicitud|navegador|servicio|hizmet|sayfa|sitemiz|sunucu|tarayıcı",
        "页面|网页|网站|服务器|请求|浏览器|服务|您访问|سرویس|صفحه|سایت|سرور|درخواست|مرورگر|آی.?پی"
        "|content you",
    ),
    # What a machine leaves for its administrator, in any language.
    "trace": (
        r"\b\d{1,3}(?:\.\d{1,3}){3}\b|\b(?:request|incident|attack|event|support|ray|block)[ _-]?id\b",
        r"\b(?:mod_?security|firewall|waf|nginx|openresty|varnish|database|administrator|webmaster)\b",
    ),
}
_CAUSES = {"trouble", "challenge", "works"}
_TECHNICAL = {"web", "trace"}
_MOST_WORDS = 4
# A terse headline that has a word of each kind is a sign too, whatever joins them: "Kein Zugriff".
_PAIRS = {
    "trouble": (
        r"\b(?:page|website|seite|zugriff|pagina|toegang|accès|página|acceso|sayfa|erişim|صفحه"
        r"|دسترسی)\b",
        r"\b(?:no|not|gone|missing|down|kein|nicht|geen|niet|non|pas|restreint|restringido|yok|değil|نیست"
        r"|ندارد)\b",
    ),
    "challenge": (
        "security|connection|sicherheit|verbind|beveilig|sécurité|connexion|seguridad|conexión|güvenlik",
        r"(?:check|prüfung|contr[oô]le?)\b|comproba",
    ),
}
# An end that is announced is news.
_FOR_GOOD = (
    r"withdrawn|permanently|for good|discontinued|replaced|will be (?:un|down|off|closed)|\bopens\b",
    "(?:longer|not) (?:be )?(?:updated|maintained|appl)|archived",
    "dauerhaft|eingestellt|definitief|définitivement|definitivamente|kalıcı|永久|停止运营|برای همیشه",
)
# What is sorry or unavailable here is something that the page is about.
_SUBJECT = (
    r"[$€£¥₺]|\b(?:product|item|stock|sold|appointment|slot|ticket|vacanc|job|event|offer|result|booking"
    r"|order"
    r"|course|class|flight|train|road|pool|lift|librar|museum|office|branch|registration|applications|water"
    r"|power|status|api\b)",
    r"produkt|artikel|termin|ausverkauft|stelle|afspra|uitverkocht|produit|rendez-vous|créneau|épuisé"
    r"|\bcitas?\b",
    "agotado|ürün|randevu|stok|bilet|商品|预约|售罄|门票|محصول|نوبت|بلیت|تومان",
)


def _signs(text: str) -> set[str]:
    return {name for name, words in _SIGNS.items() if re.search("|".join(words), text)}


def _paired(headline: str) -> set[str]:
    if len(headline.split()) > _MOST_WORDS:
        return set()
    return {name for name, kinds in _PAIRS.items() if all(re.search(kind, headline) for kind in kinds)}


def has_subject(text: str) -> bool:
    return bool(re.search("|".join(_SUBJECT), text))


def is_error_text(headline: str, texts: Sequence[str], *, usurps: bool, bare: bool) -> bool:
    """Whether a page of a few lines, which opens with `headline`, only reports an error.

    It takes less where the page `usurps` another: nothing is left of what stood there, not even the title.
    And less where it is `bare`: a site's own notices come with its menus, and a server's do not.
    """
    text = " ".join(texts)
    if has_subject(text) or re.search("|".join(_FOR_GOOD), text):
        return False
    paired = _paired(headline)
    found = _signs(text) | paired | ({"web"} if paired else set())
    announced = (_signs(headline) | paired) - _TECHNICAL
    technical = bool(found & _TECHNICAL)
    if not found & _CAUSES:
        return usurps and found >= {"retry", "web"} and (len(found) > 2 or bool(announced))
    if usurps:
        return bool(announced & {"trouble", "challenge"}) or (
            len(found) >= 2 and (bool(announced) or technical or (bare and len(found) > 2))
        )
    if bare and technical:
        return len(found) >= (2 if announced else 3)
    return bool(announced) and len(found) >= (2 if bare and "retry" in found else 3)
