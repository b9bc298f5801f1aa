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
        r"hoppla|\bups\b|entschuldig|tut uns leid|ihr verständnis|\boeps|excuses|ongemak",
        r"\boups|désolé|excuser|¡vaya|lo sentimos|disculp|molestias|üzgünüz|özür|\bhay aksi",
        "抱歉|对不起|哎呀|糟糕|谅解|متأسف|متاسف|پوزش|عذر",
    ),
    "trouble": (
        r"unavailable|unreachable|(?:not|n't) (?:currently )?(?:available|supported|exist|working)|offline",
        r"\berror|trouble|\bproblem|glitch|hiccup|outage|overload|\bblocked|denied|forbidden|not allowed",
        r"limit exceeded|(?:n't|not|unable to) (?:be )?(?:load|find|found|serve|reach|process|display)",
        r"nothing (?:here|at this)|you(?:'re| are) lost|dead end|too (?:quickly|fast|many)|unsupported",
        "nicht (?:verfügbar|erreichbar|möglich|gefunden|geladen)|störung|fehler|gesperrt|überlastet",
        r"niet (?:beschikbaar|bereikbaar|gevonden|laden)|storing|\bfout|geblokkeerd",
        "indisponible|inaccessible|introuvable|erreur|bloqué|non autorisé|problème|panne",
        "no (?:está )?disponible|no (?:hemos |se ha )?(?:podido|encontr)|bloquead|fuera de servicio",
        r"ulaşılam|erişilem|kullanılam|bulunama|veremiyor|\bhata|engellen|\bsorun",
        "不可用|无法(?:访问|加载|打开|显示)|不存在|找不到|错误|出错|故障|拦截|限制|繁忙",
        "در دسترس نیست|مسدود|محدود شده|خطا|مشکل|اختلال|یافت نشد|پیدا نشد",
    ),
    "challenge": (
        r"\bhold (?:on|tight)|(?:one|just a) (?:moment|second)|please wait|(?:cookies|javascript) required",
        r"\b(?:ro)?bots?\b|automated|captcha|verif(?:y|ying|ication)\b|(?:real|a) (?:person|human)\b",
        "bitte warten|überprüf|roboter|even (?:geduld|wachten|controleren)|verificatie|patiente[rz]|vérifi",
        "espere|verifica|bekleyin|doğrula|验证|稍候|ربات|صبر کنید",
    ),
    "retry": (
        r"try again|try later|(?:come|check) back|\bback (?:soon|shortly|online|at|in)\b|\bbe back|refresh",
        r"reload|home ?page|to (?:continue|go on|proceed)|working (?:on|to)|(?:update|upgrade) your",
        "später|erneut|(?:gleich|bald|in kürze) wieder|startseite|opnieuw|later nog"
        "|(?:zo|snel) (?:weer )?terug",
        "réessay|plus tard|reven(?:ons|ez)|de retour|de nuevo|más tarde|volve(?:re)?mos",
        "tekrar dene|daha sonra|döneceğiz|ana ?sayfa|稍后|重试|刷新|返回首页|دوباره|بعدا|برمی.?گردیم",
    ),
    "works": (
        "maintenance|improvements|wartung|onderhoud|mantenimiento|bakım|维护|升级|تعمیر|به.?روز.?رسانی",
    ),
    "web": (
        r"\b(?:(?:web)?site|page|server|requests?|browser|ip|url|this address|cookies|visitors from)\b",
        r"\bseite|webseite|anfrage|unser angebot|pagina|verzoek|requête|navigateur|serveur",
        "página|sitio|servidor|solicitud|navegador|sayfa|sitemiz|sunucu|tarayıcı",
        "页面|网页|网站|服务器|请求|浏览器|访问|صفحه|سایت|سرور|درخواست|مرورگر|آی.?پی|content you",
    ),
}
# What is sorry or unavailable here is something that the page is about.
_SUBJECT = (
    r"[$€£¥₺]|\b(?:product|item|stock|sold|appointment|slot|ticket|vacanc|job|event|offer|result|booking"
    r"|order"
    r"|course|class|flight|train|road|pool|lift|librar|museum|office|water|power|status|api\b)",
    r"produkt|artikel|termin|ausverkauft|stelle|afspra|uitverkocht|produit|rendez-vous|créneau|épuisé"
    r"|\bcitas?\b",
    "agotado|ürün|randevu|stok|bilet|商品|预约|售罄|门票|محصول|نوبت|بلیت|تومان",
)


def signs(text: str) -> set[str]:
    return {name for name, words in _SIGNS.items() if re.search("|".join(words), text)}


def is_alarming(headline: str) -> bool:
    return bool(signs(headline) - {"web"})


def has_subject(text: str) -> bool:
    return bool(re.search("|".join(_SUBJECT), text))


def is_excuse(headline: str, texts: Sequence[str]) -> bool:
    """Whether a page of a few lines, which opens with `headline`, only excuses itself."""
    text = " ".join(texts)
    if not is_alarming(headline) or has_subject(text):
        return False
    found = signs(text)
    # Works may be those on a lift, unless the reader is sent away or the web is named.
    return len(found) >= 2 and bool(found & {"retry", "web"} or found >= {"apology", "trouble"})
