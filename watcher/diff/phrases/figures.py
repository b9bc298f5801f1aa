"""Counters, request ids and copyright years."""

from watcher.diff.phrases.parts import START, STOP, any_of

_AMOUNT = r"(?<!\d)\d++(?:[.,٬٫  ]\d++){0,3} ?(?:[kmb]\b|[万萬千亿]|mil\b|bin\b|هزار)?\+?"
COUNTED = any_of(
    "(?:page ?)?views?|hits|reads|likes?|shares|comments?|repl(?:y|ies)|followers?|subscribers?|visits"
    "|reviews?|ratings?",
    r"downloads|retweets?|upvotes?|reactions?|watchers|watching"
    r"|(?:users?|visitors?|people|members?|guests?) online",
    "online (?:users|visitors|now)|visitors today|visitor (?:count(?:er)?|number)",
    "(?:seiten)?aufrufe|ansichten|zugriffe|kommentare?|bewertung(?:en)?|abonnenten"
    "|(?:besucher|nutzer|benutzer) online",
    "besucher heute|mal (?:gelesen|angesehen|aufgerufen|geteilt)",
    "weergaven|reacties?|volgers|beoordelingen|(?:keer|x) (?:bekeken|gelezen|gedeeld)"
    "|(?:bezoekers|gebruikers) online",
    "vues?|lectures|commentaires?|partages|abonnés|avis|j['’]aime|(?:visiteurs?|utilisateurs?) en ligne",
    "vistas|visitas|visualizaciones|lecturas|comentarios?|seguidores|me gusta|opiniones|reseñas|valoraciones",
    "(?:usuarios?|visitantes) (?:en línea|conectados)",
    "(?:kez |defa )?(?:görüntülen(?:me|di)|görüntüleme|okun(?:ma|du)|izlen(?:me|di))(?: sayısı)?|beğeni|yorum"
    "|takipçi|paylaşım",
    "değerlendirme|(?:kişi|kullanıcı|ziyaretçi) (?:çevrimiçi|online)|ziyaretçi sayısı",
    "[次人条个]?(?:浏览|阅读|点击|访问|观看|播放|评论|点赞|转发|收藏|瀏覽|閱讀|點擊|閲覧)(?:次数|人数|次數"
    "|[量数數])?|在线人数|人在线",
    "(?:تعداد )?(?:بازدید(?:ها)?|دیدگاه|نظر(?:ات)?|لایک|دنبال.?کننده)|(?:نفر|کاربر|کاربران|افراد) آنلاین",
    "(?:کاربران|افراد) حاضر در سایت",
)
# "Visitors: 4512" is a counter, where "12 visitors" may be the size of a tour.
_LABEL = any_of(
    COUNTED,
    "visitors|besucher(?:zähler|zahl)?|bezoekers|visite(?:ur)?s|visitantes|ziyaret(?:çi(?:ler)?)?|访客数?"
    "|بازدید.?کنندگان",
    "online|en ligne|en línea|çevrimiçi|在线|آنلاین|👁.?",
)
_QUALIFIER = any_of(
    "total|currently|now|today|number of|gesamt|heute|gerade|aktuell|aantal|totaal|vandaag|nu|nombre de",
    "aujourd['’]hui|número de|total de|hoy|toplam|bugün(?:kü)?|şu an(?:da)?|当前|今日|总|累计|امروز|کل",
    "so far|yesterday|bisher|gestern|gisteren|hier|ayer|dün|昨日|دیروز",
)
_TALLY = any_of(
    rf"(?:(?:already|bereits|schon|al|déjà|ya) )?{_AMOUNT} ?{COUNTED}(?: today| so far)?",
    rf"(?:{_QUALIFIER} ?)?{_LABEL}(?: {_QUALIFIER})? ?[:：(（]? ?{_AMOUNT}(?: ?[次人)）])?",
)
_PEOPLE = any_of(
    "people|persons?|users?|visitors?|readers?|members?|guests?|person(?:en)?|besucher|(?:be)?nutzer|leser"
    "|gäste",
    "mensen|bezoekers?|gebruikers?|personnes?|visiteurs?|utilisateurs?|personas?|usuarios?|visitantes?",
    "kişi|kullanıcı|ziyaretçi|نفر|کاربر",
)
PRESENT = any_of(
    "online|on (?:the|this|our) (?:(?:web)?site|page)|auf (?:der|dieser) seite"
    "|op (?:de|deze) (?:site|pagina)",
    "en ligne|connectée?s|sur (?:le site|cette page)|en línea|conectad[oa]s|çevrimiçi|sitede|آنلاین",
)
_LATELY = any_of(
    r"(?:right )?now|today|in the (?:last|past) (?:\d+ )?(?:hours?|minutes)|gerade|heute|op dit moment"
    r"|vandaag",
    "actuellement|en ce moment|aujourd['’]hui|ahora(?: mismo)?|hoy",
)
_LIVE = "(?: (?:are|is|sind|zijn|sont|están|currently|now|gerade|nu|actuellement|şu anda)){0,2}"
_AFTER_AUDIENCE = any_of(
    r"(?:other )?(?:people|persons?|users?|visitors?|customers?|shoppers?|guests?|others) "
    r"(?:are |is |have |has )?(?:currently |now )?"
    r"(?:viewing|looking at|watching|reading|browsing|viewed|bought this|found this)",
    rf"{_PEOPLE}{_LIVE} {PRESENT}(?= (?:right )?now\b|{STOP})",
    rf"(?:readers|viewers|visitors|besucher|bezoekers|visiteurs|visitantes) {_LATELY}{STOP}",
    "people have this in their",
    r"(?:out )?of \d+ (?:\w+ )?found this|(?:sold|bought) in (?:the )?(?:last|past)",
    "(?:andere )?(?:person(?:en)?|besucher|nutzer|kunden|leute) "
    "(?:sehen|sieht|schauen|schaut|betrachten|lesen|sind (?:gerade )?online)",
    "-?mal (?:gelesen|angesehen|aufgerufen)|keer (?:bekeken|gelezen)",
    "(?:andere )?(?:mensen|personen|persoon|bezoekers?|anderen) (?:bekijk(?:en|t)|kijk(?:en|t)|lezen)",
    "(?:autres )?(?:personnes?|visiteurs?|clients?|internautes?) "
    "(?:regardent?|consultent?|lisent|sont en train de)",
    "(?:personas?|usuarios?|visitantes?|clientes?) (?:más )?(?:están? )?(?:viendo|mirando|leyendo)",
    r"(?:kişi|kullanıcı|ziyaretçi)(?: \w+){0,4} "
    "(?:bakıyor|inceliyor|görüntülüyor|izliyor|okuyor|görüntüledi|inceledi|ziyaret etti)",
    "(?:kez|defa) (?:görüntülen|okun|izlen|ziyaret edil)(?:d[iu]|m[iu]şt[iu]r)",
    "(?:人|位用户|位访客|名用户)(?:正在|在|已)(?:浏览|查看|观看|阅读|看|线|瀏覽)|人(?:浏览|阅读|看过)",
    r"(?:نفر|کاربر)(?: \w+){0,3} (?:در حال (?:مشاهده|بازدید|تماشا|دیدن)|آنلاین|مشاهده می|می.?بینند)",
    "بار (?:دیده|مشاهده|خوانده|بازدید)",
)
_AROUND_AUDIENCE = any_of(
    rf"(?:viewed|read|shared|visited|downloaded|been accessed) {_AMOUNT} times",
    rf"you are visitor (?:number |no\. |#)?{_AMOUNT}|in {_AMOUNT} (?:people['’]s )?(?:carts|baskets)",
    rf"(?:sehen|schauen|betrachten)(?: sich)?(?: gerade)? {_AMOUNT} (?:personen|besucher|nutzer|kunden)",
    rf"(?:viewed by|read by|seen by|visto por|vu par|bekeken door) {_AMOUNT} {_PEOPLE}",
    rf"^online(?: now)?: {_AMOUNT} {_PEOPLE}(?:(?:,| and) {_AMOUNT} {_PEOPLE})?$",
    rf"(?:bekijken|kijken) {_AMOUNT} (?:mensen|personen|bezoekers)",
    rf"(?:vue?|lue?|consultée?) {_AMOUNT} fois|(?:visto|leído|vista) {_AMOUNT} veces",
)
AUDIENCE = any_of(
    rf"{_AMOUNT} ?{_AFTER_AUDIENCE}",
    rf"\b{_AROUND_AUDIENCE}",
    rf"(?:浏览|阅读|访问)了? ?{_AMOUNT} ?次|第 ?\d+ ?位(?:访客|访问者)",
)
# The parts of a sentence that counts a page's readers.
THIS_PAGE = any_of(
    r"\b(?:this|diese[rnms]?|deze|dit|ce(?:t|tte)?|est[ae]|bu|این) (?:page|article|post|(?:web)?site|seite"
    "|artikel|beitrag|pagina|bericht|página|artículo|sitio|sayfa|yazı|haber|صفحه|مطلب)",
    "[本此该](?:页|文|站)",
)
LOOKED = any_of(
    r"\b(?:read|viewed|seen|visited|gelesen|angesehen|besucht|aufgerufen|gelezen|bekeken|bezocht|(?:lu|vu)e?"
    r"|(?:visit|consult)ée?|(?:leíd|vist|visitad|consultad)[oa])\b",
    "oku(?:n?du|nmuş)|görüntüle|ziyaret e|浏览|阅读|访问|بازدید|خوانده",
)
SO_MANY = rf"\d ?(?:{_PEOPLE}|times|mal|keer|fois|veces|kez|defa|بار|次|人)"
VOTES = any_of(
    r"\d(?: ?% of \w+| (?:out of|of|von|van(?: de)?) \d+(?: \w+)?) "
    "(?:found|fanden|vonden) (?:this|dies|das|dit)",
    r"(?:helpful|utile|útil|yararlı buldu|faydalı buldu) ?: \d+ ?(?:of|sur|de|/) ?\d+$",
    r"\d ?人(?:觉得|认为)有(?:帮助|用)",
)
GRANTED = "visit|besuch|bezoek|ziyaret|download"
# A figure beside these is a term that somebody has set.
LIMIT = any_of(
    r"\b(?:limit\w*|up to|max\w*|at (?:most|least|once)|per|bis zu|höchstens|jusqu|hasta|en fazla|حداکثر)\b",
    "最多|上限",
)
COUNTER = any_of(
    rf"(?:{START}|(?<=\0 )|(?<=[\u4e00-\u9fff] )){_TALLY}(?: {_TALLY}){{0,3}}(?:{STOP}|(?= \0))", AUDIENCE
)

_ID_LABEL = any_of(
    r"(?:req(?:uest)?|trace|session|correlation|ray|activity|page|render|debug|visitor)[ _-]?id"
    r"|(?:csrf|session) token|nonce",
    r"served (?:by|from)|your ip(?: address)?(?: is)?|(?:anfrage|sitzungs|verzoek|aanvraag|sessie)[ -]?id",
    "(?:id|identifiant|identificador) de (?:la )?(?:requête|session|solicitud|petición|sesión)",
    "(?:istek|oturum) (?:kimliği|id|no)|(?:请求|会话|追踪) ?(?:id|编号|标识)|شناسه.? (?:درخواست|نشست)",
)
_HASH = r"(?=[a-f-]*\d)(?=[\d-]*[a-f])[\da-f]{8}[\da-f-]{0,56}"
_TIMED = any_of(
    r"(?:generated|rendered|loaded|served|processed|executed|created) in"
    r"|(?:load|render|execution|generation|query) time",
    "(?:generiert|erstellt|geladen|gegenereerd) in|(?:générée?|generad[oa]) en|(?:执行|加载|生成)时间|耗时"
    "|用时",
)
TOKEN = any_of(
    rf"{_ID_LABEL} ?[:：#=]? ?(?=[\w.:/+=-]*\d|[a-f]{{6}})(?a:[\w:/+=-]"
    r"|\.(?=\w)){4,100}(?: in [\d.]+ ?ms)?",
    rf"{_TIMED}[:：]? ?(?:\d+[.,]\d+ ?(?:s|secs?|se[ck]ond\w*|sekunden|segundos|秒)"
    r"|[\d.,]+ ?(?:ms|毫秒))(?!\w)"
    r"(?:[ ,(]+(?:with )?\d+ queries)?",
    rf"\b(?:request|req|trace|session|reference id):? #?{_HASH}\b"
    r"|^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$"
    r"|\b\d\d?\.[\da-f]{6,8}\.1\d{9}\.[\da-f]{5,8}\b",
    r"^(?:session|reference id): ?(?=\S*\d\S*[a-z]\S*\d)[\w.-]{12,80}$|(?<=[·|] )\d+ ?ms$",
    r"\(\d+[.,]\d+ seconds\)|\d+[.,]\d+ saniyede",
)

RIGHTS = any_of(
    r"[©ⓒ]|\(c\) ?(?:19|20)\d\d|copyright:? \d|^copyright (?-i:[A-Z])|telif hakkı \d|all rights reserved"
    r"|rechte vorbehalten|rechten voorbehouden|droits réservés",
    "derechos reservados|hak(?:kı|ları) saklıdır|版权所有|版權所有|حقوق.{0,60}محفوظ",
)
YEARS = r"(?<![\d.,$€£])(?:19|20|1[34]|۱[۳۴]|۲۰)\d\d(?: ?[-–—] ?(?:\d\d){1,2})?(?![\d]|[.,]\d)"
