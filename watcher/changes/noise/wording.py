"""The words by which banners, teasers and widgets give themselves away."""

import re

CONSENT = re.compile(
    r"cookie|çerez|کوکی|\bconsent|\bpartners\b|traceurs|einwillig|toestemming|privacy|datenschutz",
    re.IGNORECASE,
)
COOKIES = re.compile(r"cookie|çerez|کوکی", re.IGNORECASE)
CONSENT_BUTTON = re.compile(
    r"(?:\w+ ){0,2}(?:accept|agree|allow|reject|decline|got it|ok\b|okay|understand|akzeptier|zustimm|einverstanden"
    r"|ablehn|verstanden|akkoord|toestaan|weiger|j['’]accepte|refuser|acept|rechaz|entendido|kabul|reddet|tamam"
    r"|anladım|قبول|پذیر|موافق|متوجه|باشه)|.{0,4}(?:接受|同意|拒绝|知道了)",
    re.IGNORECASE,
)
TEASER_HEADING = re.compile(
    r"related (?:articles?|posts?|stories|products?|news|content|reading|items|videos)|^related\W*$|you (?:may|might) (?:also )?(?:like|be int)"
    r"|for you\W*$|^recommended\W*$|recommended (?:articles|posts|products|reading|stories)|most (?:read|popular|viewed)|^trending"
    r"|popular (?:posts|articles|stories|now)|also (?:bought|viewed|read)|similar (?:articles|products|items|posts)"
    r"|read next|more (?:stories|from)\b|recently viewed|bought together"
    r"|ähnliche (?:artikel|beiträge|produkte)|auch (?:interess|gefallen)|meistgelesen|für (?:sie|dich) empfohlen|kauften auch"
    r"|empfehlungen für (?:sie|dich)|mehr zum thema|gerelateerde? (?:artikel|bericht|product)|lees ook|meest gelezen"
    r"|(?:aanbevolen|speciaal) voor (?:jou|u)|anderen bekeken|ook interessant"
    r"|(?:articles|produits) (?:similaires|liés|connexes)|lire aussi|aimerez aussi|les plus lus|pour vous\W*$|même sujet"
    r"|(?:artículos|productos|noticias) relacionad|te puede interesar|puede que te|más leíd|para ti\W*$"
    r"|ilgili (?:haber|yazı|ürün)|benzer (?:haber|yazı|ürün)|ilginizi çekebilir|çok okunan|sizin için|size özel|önerilen"
    r"|相关(?:文章|阅读|推荐|新闻|商品)|猜你喜欢|为[你您]推荐|推荐阅读|热门(?:文章|推荐)|関連記事"
    r"|(?:مطالب|اخبار|محصولات|مقالات) (?:مرتبط|مشابه|پیشنهادی)|پربازدید|برای شما",
    re.IGNORECASE,
)
ADVERT_LABEL = re.compile(
    r"(?:ad|advertisement|sponsored(?: content| links?)?|anzeige|werbung|advertentie|gesponsord|publicité|sponsorisé"
    r"|publicidad|patrocinado|reklam|sponsorlu|广告|赞助|تبلیغات?|آگهی)\W*",
    re.IGNORECASE,
)
SHARING = re.compile(
    r"facebook|twitter|linkedin|whatsapp|pinterest|instagram|telegram|tweet|\bshares\b(?<=\d shares)|share (?:this|on|via)|^share$"
    r"|follow|teilen|delen|partag|compart|paylaş|分享|微博|اشتراک",
    re.IGNORECASE,
)
# What a dialog wants of a visitor when it has nothing to tell.
PROMPT = re.compile(
    r"newsletter|subscri|sign (?:up|in)|log ?in|password|survey|feedback|your (?:e-?mail|first order|cart|basket)"
    r"|our app|your (?:language|country|region|location)|^search|abonn|anmeld|umfrage|nieuwsbrief|inloggen|enquête"
    r"|connexion|inscri|suscr|boletín|encuesta|sesión|bülten|abone|anket|giriş|订阅|登录|问卷|خبرنامه|ورود|نظرسنجی",
    re.IGNORECASE,
)
# Lines that say nothing, and come and go as scripts do or do not run.
FILLER = re.compile(
    r"(?:loading|tweets (?:by|from) @?[\w ]{1,30}|advertisement|skip to (?:\w+ )?(?:content|navigation)|(?:back|scroll) to top"
    r"|select language|powered by (?:google )?translate|print(?: this page)?|share(?: this(?: page)?)?|tweet|copy link"
    r"|was this (?:\w+ )?(?:helpful|useful)|wird geladen|nach oben|drucken|chargement|imprimer|cargando|imprimir"
    r"|yükleniyor|yazdır|加载中|返回顶部|در حال بارگذاری)\W*",
    re.IGNORECASE,
)
COPYRIGHT_LINE = re.compile(r"©|[Cc]opyright (?:©|\([cC]\)|\d{4}|[A-Z])")
