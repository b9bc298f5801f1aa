"""The words by which banners, teasers and widgets give themselves away."""

import re

CONSENT = re.compile(
    r"cookie|çerez|کوکی|\bconsent|\bpartners\b|traceurs|einwillig|toestemming|privacy|datenschutz",
    re.IGNORECASE,
)
TECHNICAL = re.compile(
    "cookie|browser|navigateur|navegador|javascript|session|error|went wrong", re.IGNORECASE
)
COOKIES = re.compile(r"cookie|çerez|کوکی", re.IGNORECASE)
CONSENT_BUTTON = re.compile(
    r"(?:\w+ ){0,2}(?:accept|agree|allow|reject|decline|got it|ok\b|okay|understand|akzeptier|zustimm"
    r"|einverstanden"
    r"|ablehn|verstanden|akkoord|toestaan|weiger|j['’]accepte|refuser|acept|rechaz|entendido|kabul|reddet"
    r"|tamam"
    r"|anladım|قبول|(?:می.?)?پذیر|موافق|متوجه|باشه)|.{0,4}(?:接受|同意|拒绝|知道了)",
    re.IGNORECASE,
)
_TEASER_HEADING = re.compile(
    r"related (?:articles?|posts?|stories|products?|news|content|reading|items|videos)|^related\W*$"
    r"|you (?:may|might) (?:also )?(?:like|be int)"
    r"|^(?:\w+ ){0,2}for you\W*$|inspired by your|^(?:recommended|popular|suggested)\W*$"
    r"|recommended (?:articles|posts|products|reading|stories)|most (?:read|popular|viewed)|^trending"
    r"|popular (?:posts|articles|stories|now)|also (?:bought|viewed|read)"
    r"|similar (?:articles|products|items|posts)"
    r"|read next|more (?:stories|from)\b|recently viewed|bought together|read also|also read|because you"
    r"|^don['’]t miss|from (?:our|the) blog"
    r"|(?:ähnliche|verwandte) (?:artikel|beiträge|produkte)|auch (?:interess|gefallen)|meistgelesen"
    r"|^(?:\w+ )?für (?:sie|dich)(?: empfohlen| ausgewählt|\W*$)|lesen sie auch|beliebte (?:artikel|beiträge)"
    r"|kauften auch"
    r"|empfehlungen für (?:sie|dich)|mehr zum thema|gerelateerde? (?:artikel|bericht|product)|lees ook"
    r"|meest gelezen"
    r"|^(?:\w+ )?voor (?:jou|u)\W*$|ook leuk|anderen bekeken|ook interessant"
    r"|(?:articles|produits) (?:similaires|liés|connexes|associés)|lire aussi|aimerez aussi|aussi aimer"
    r"|(?:aussi|également) vous (?:intéresser|plaire)|vous (?:intéresser|plaire)\W*$|les plus lus"
    r"|^(?:\w+ )?pour vous\W*$|même sujet"
    r"|(?:artículos|productos|noticias) relacionad|(?:te|le) (?:puede|podría) (?:interesar|gustar)"
    r"|puede que te|más (?:leíd|visto)|lee también|^(?:\w+ )?para usted\W*$|^(?:\w+ )?para ti\W*$"
    r"|ilgili (?:haber|yazı|ürün)|benzer (?:haber|yazı|ürün)|ilginizi çekebilir|çok okunan|s(?:iz|en)in için"
    r"|beğenebil|size özel|önerilen"
    r"|相关(?:文章|阅读|推荐|新闻|商品)|猜你喜欢|看了又看|可能.{0,2}(?:喜欢|感兴趣)|为[你您]推荐|推荐阅读"
    r"|热门(?:文章|推荐)|関連記事"
    r"|(?:مطالب|اخبار|محصولات|مقالات) (?:مرتبط|مشابه|پیشنهادی)|پربازدید|شاید.{0,20}(?:بپسندید|دوست)"
    r"|بیشتر بخوانید|برای شما",
    re.IGNORECASE,
)
ENDORSEMENT = re.compile(r"(?:(?:most )?popular(?: \w+)?|recommended|suggested|önerilen)\W*", re.IGNORECASE)
ADVERT_LABEL = re.compile(
    r"(?:ad|advert(?:isement)?|promoted|sponsored(?: content| links?)?|anzeige|werbung|advertentie|gesponsord"
    r"|publicité|sponsorisé"
    r"|publicidad|patrocinado|reklam|sponsorlu|广告|赞助|تبلیغات?|آگهی)\W*",
    re.IGNORECASE,
)
SHARING = re.compile(
    r"facebook|twitter|linkedin|whatsapp|pinterest|instagram|telegram|tweet|\bshares\b(?<=\d shares)"
    r"|share (?:this|on|via)|^share$"
    r"|follow(?:ers)?\b|teilen|delen|partag|compart|paylaş|分享|微博|اشتراک",
    re.IGNORECASE,
)
SHARE_BUTTONS = re.compile(
    r"(?=.*(?:share|like|tweet|follow|teilen|gefällt|delen|deel|partage|j['’]aime|compartir|gusta|paylaş"
    r"|beğen"
    r"|分享|赞|اشتراک))(?:share|like|tweet|follow|us|on|this|via|teilen|gefällt mir|auf|delen|deel|op"
    r"|partage[rz]"
    r"|j['’]aime|sur|compartir|me gusta|en|paylaş|beğen|分享到?|点?赞|اشتراک.?گذاری|در|facebook|twitter|x"
    r"|linkedin"
    r"|whatsapp|pinterest|reddit|telegram|e-?mail|微博|微信|\dk|[\W\d])+",
    re.IGNORECASE,
)
# What a dialog wants of a visitor when it has nothing to tell.
PROMPT = re.compile(
    r"newsletter|subscri|sign (?:up|in)|log ?in|password|survey|feedback"
    r"|your (?:e-?mail|first order|cart|basket)"
    r"|our app|your (?:language|country|region|location)|^search|abonn|anmeld|umfrage|nieuwsbrief|inloggen"
    r"|enquête"
    r"|connexion|inscri|suscr|boletín|encuesta|sesión|bülten|abone|anket|giriş|订阅|登录|问卷|خبرنامه|ورود"
    r"|نظرسنجی",
    re.IGNORECASE,
)
# Lines that say nothing, and come and go as scripts do or do not run.
FILLER = re.compile(
    r"(?:loading|tweets (?:by|from) @?[\w ]{1,30}|advertisement|skip to (?:\w+ )?(?:content|navigation)"
    r"|(?:back|scroll) to top"
    r"|select language|powered by (?:google )?translate|print(?: this page)?|share(?: this(?: page)?)?|tweet"
    r"|copy link"
    r"|was this (?:\w+ )?(?:helpful|useful)|wird geladen|nach oben|drucken|chargement|imprimer|cargando"
    r"|imprimir"
    r"|yükleniyor|yazdır|加载中|返回顶部|در حال بارگذاری)\W*",
    re.IGNORECASE,
)
COPYRIGHT_LINE = re.compile(r"©|[Cc]opyright (?:©|\([cC]\)|\d{4}|[A-Z])")


def is_teaser_heading(text: str) -> bool:
    return len(text) < 70 and bool(_TEASER_HEADING.search(text))
