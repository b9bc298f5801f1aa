"""How pages write clocks, ages, counters and ids.

Each list runs: English, German, Dutch, French, Spanish, Turkish, Chinese (and Japanese), Persian.
`\\d` matches the digits of every script. A phrase is listed only where it cannot as well be a term of
business: "3 days ago" is here and "in 3 days" is not.
"""


def _any(*alternatives: str) -> str:
    return f"(?:{'|'.join(alternatives)})"


_BREAK = r"[·•|–—/,;:()\[\]，、：（）،-]"
_START = rf"(?:^|(?<={_BREAK})|(?<={_BREAK} ))"
_STOP = rf"(?=[.。!]?$| ?{_BREAK})"

MONTH = _any(
    r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
    r"(?:uar[yi]?|ruar[yi]?|ch|z|zo|il|[eiy]|io|ust|ustus|t|tember|ober|ember)?",
    "maart|mrt|mei",
    r"janv(?:ier)?|févr?(?:ier)?|mars|avr(?:il)?|juin|juil(?:let)?|août|(?:sept|nov|déc)embre|déc|octobre",
    r"ene(?:ro)?|febrero|abr(?:il)?|mayo|ago(?:sto)?|(?:sept|nov|dic)iembre|dic|octubre",
    "ocak|şubat|mart|nisan|mayıs|haziran|temmuz|ağustos|eylül|ekim|kasım|aralık",
    "فروردین|اردیبهشت|خرداد|تیر|مرداد|شهریور|مهر|آبان|آذر|دی|بهمن|اسفند",
    "ژانویه|فوریه|مارس|آوریل|مه|ژوئن|ژوئیه|اوت|سپتامبر|اکتبر|نوامبر|دسامبر",
)
WEEKDAY = _any(
    "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?",
    "(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch",
    "(?:maan|dins|woens|donder|vrij|zater|zon)dag",
    "(?:lun|mar|mercre|jeu|vendre|same)di|dimanche",
    "lunes|martes|miércoles|jueves|viernes|sábado|domingo",
    "pazartesi|salı|çarşamba|perşembe|cumartesi|cuma|pazar",
    "(?:یک|دو|سه|چهار|پنج)?[ \u200c]?شنبه|جمعه",
)
_DAY_WORD = _any(
    "today|yesterday|heute|vorgestern|gestern|vandaag|eergisteren|gisteren|aujourd['’]hui|avant-hier|hier",
    "hoy|anteayer|ayer|bugün|dün|今天|昨天|前天|امروز|دیروز",
)
TIME = r"(?<![\d:])\d{1,2}(?:[:：]\d\d| ?h ?\d\d|\.\d\d(?= ?(?:uhr|uur))|[时時点]\d{1,2}分)"
_ZONE = r"[ap]\.?m\.?|utc|gmt|(?-i:[A-Z]{1,3}T|ME[SZ]{1,2}|TSİ)|uhr|uur|h|hrs?"
_CONNECTOR = "at|on|of|am|um|den|op|om|le|à|el|del?|a las?|saat|ساعت|در"
_FIGURES = r"\d{1,4}(?:[-/.:：Th+]\d{1,6}){0,8}(?:st|nd|rd|th|er|z|[ap]m|'[dt][ae])?(?!\d)"
_CJK_PART = "[年月日时時点分秒号]|[上下]午|(?:星期|周|週)[一二三四五六日天]"
_STAMP_PART = _any(_FIGURES, _CJK_PART, rf"{_any(MONTH, WEEKDAY, _DAY_WORD, _ZONE, _CONNECTOR)}(?![^\W\d])")
# A date, a time or both, in whatever order.
STAMP = rf"(?>{_STAMP_PART}(?:[ ,.،|()+/–-]{{0,3}}{_STAMP_PART}){{0,14}})\)?"

# With these, even a bare date is the clock's.
NOW = _any(
    r"(?:current|server|local|system) (?:date and time|time|date)(?: is)?|time now|the time is(?: now)?|it is now",
    r"today is|today['’]s date(?: is)?|(?:generated|rendered|retrieved|accessed|printed|cached)(?= (?:on|at)\b|:| \d)",
    "aktuelle (?:uhr)?zeit|serverzeit|ortszeit|heute ist|es ist jetzt|generiert|abgerufen",
    "huidige (?:tijd|datum)|servertijd|lokale tijd|het is nu|vandaag is het|gegenereerd",
    "heure (?:actuelle|locale|du serveur)|nous sommes le|il est(?: actuellement)?|générée?",
    "(?:hora|fecha) (?:actual|local|del servidor)|hoy es|son las|generad[oa]",
    "(?:sunucu|sistem) saati|(?:yerel|güncel|şu anki) saat|şu an(?:da)? saat|bugünün tarihi|oluşturul(?:du|ma zamanı)",
    "(?:当前|现在|服务器|系统|本地|當前|現在)(?:时间|日期|時間|時刻)是?|今天是|现在是|生成(?:于|时间)",
    "(?:زمان|ساعت|تاریخ) (?:فعلی|کنونی|سرور|جاری|امروز)|هم[ \u200c]?اکنون",
)
# With these it takes a time of day: a bare "Last updated 2 March" is the publisher's word that something changed.
REFRESHED = _any(
    "(?:last )?(?:updated?|refreshed|checked|modified|synced|built|loaded)|last (?:check|refresh|sync)|as of|as at",
    "(?:zuletzt )?(?:aktualisiert|geändert)|(?:letzte )?aktualisierung|letzte änderung|stand",
    "(?:laatst )?(?:bijgewerkt|gewijzigd|geüpdatet|ververst)|laatste (?:update|wijziging)",
    "(?:dernière )?(?:mise? à jour|actualisation)|dernière modification|actualisée?",
    "(?:última )?actualización|actualizad[oa]|última modificación",
    "(?:son )?güncelle(?:n?me(?: tarihi| zamanı| saati)?|ndi)",
    "(?:最后|最近|最後|最終)?(?:更新|刷新)(?:时间|時間|日期|日時|于|於)?",
    "(?:آخرین )?(?:به[ \u200c]?روز|بروز)[ \u200c]?(?:رسانی|شده)",
)
# A time that somebody has set.
APPOINTED = _any(
    r"\b(?:deadline|due|clos(?:es?|ing)|open(?:s|ing)?|until|before|expir\w+|ends?|starts?|begins?|depart\w*"
    r"|arriv\w+|valid|effective|daily|every|each|next|will|scheduled?|must|cut-?off|kick-?off",
    r"frist|\w+schluss|bis|beginn\w*|täglich|jeden|nächste\w*|gültig|abfahrt|termin",
    r"uiterlijk|sluit\w*|tot|dagelijks|elke|volgende|geldig|aanvang|vertrek",
    r"limite|avant|jusqu|clôture|chaque|tous|prochaine?|début|départ|échéance",
    r"plazo|límite|hasta|antes|cierre|cada|diariamente|próxim[oa]|inicio|salida",
    r"kadar|başvuru|bitiş|başlangıç|her|sonraki|kalkış|مهلت|تا|هر|بعدی|شروع|پایان)\b",
    "截止|截至日|之前|开始|结束|每[天日周]|下次|有效期|营业|开放",
)
COUNTDOWN = _any(
    r"\d+ ?(?:hours?|hrs?|h)\b[ ,:]*(?:and )?\d+ ?(?:minutes?|mins?|m)\b[ ,:]*(?:and )?\d+ ?(?:seconds?|secs?|s)\b(?= (?:left|remaining))",
    r"(?<=order within )\d+ ?(?:hours?|hrs?|h)\b[ ,]*(?:and )?\d+ ?(?:minutes?|mins?|m)\b",
    r"(?:ends in|time left|endet in|eindigt over|se termine dans|termina en|kalan süre|倒计时|剩余时间|زمان باقی.?مانده)"
    r"[:：]? ?(?:\d+ ?\w{1,5},? )?(?:\d\d? ?: ?\d\d ?: ?\d\d|\d+ ?h \d+ ?m \d+ ?s)\b",
)

_UNIT = _any(
    "(?:second|sec|minute|min|hour|hr|day|week|wk|month|mo|year|yr|moment)s?|[smhdwy]",
    "sekunden?|sek|minuten|stunden?|std|tag(?:en)?|wochen?|monat(?:en)?|jahr(?:en)?",
    "seconden?|minuut|uur|uren|dag(?:en)?|weken|maand(?:en)?|jaar",
    "secondes|heures?|jours?|j|semaines?|mois|ans?|instants?",
    "(?:segundo|minuto|hora|día|semana|año|momento)s?|mes(?:es)?",
    "saniye|sn|dakika|dk|saat|sa|gün|hafta|ay|yıl",
    "ثانیه|دقیقه|ساعت|روز|هفته|ماه|سال",
)
_COUNT = _any(
    r"\d{1,3}|an?|one|two|three|a few|several|eine[rm]|zwei|drei|wenigen|een|één|twee|drie|enkele",
    "une?|deux|trois|quelques|un[ao]s?|dos|tres|bir|iki|üç|birkaç|یک|دو|سه|چند",
)
_SPAN = rf"{_COUNT} ?{_UNIT}\.?(?:,? (?:and |und |en |et |y |و )?{_COUNT} ?{_UNIT}\.?)?"
_AGE = _any(
    rf"\b(?:about |ongeveer |yaklaşık |حدود |less than (?=a ))?{_SPAN} (?:ago|geleden|önce|پیش|قبل)",
    rf"\b(?:vor|il y a|hace) (?:etwa |environ |aproximadamente )?{_SPAN}",
    r"(?:\d{1,3}|[一两二三四五六七八九十几半]{1,3}) ?(?:个|個)?(?:秒钟?|分[钟鐘]?|小[时時]|時間|天|周|週間?|星期|[个個ヶか]月|年)前",
    r"\b(?:just now|gerade eben|soeben|zojuist|à l['’]instant|ahora mismo|justo ahora|az önce|لحظاتی پیش|همین الان)",
    "刚刚|剛剛",
)
_BYLINE = "by|in|via|von|door|par|por|توسط|güncellendi|yayınlandı|yayımlandı|eklendi|paylaşıldı|aktualisiert"
_BYLINE += "|veröffentlicht|bijgewerkt|geplaatst|منتشر|به.?روز"
AGE = rf"{_AGE}(?:{_STOP}|(?= (?-i:[A-ZÀ-Þ\d\u3040-\u9fff])| (?:{_BYLINE})\b|更新|发布|发表))"
POSTED = _any(
    "posted|published|added|updated|veröffentlicht|aktualisiert|geplaatst|bijgewerkt|publiée?|mis à jour",
    "publicad[oa]|actualizad[oa]|发布于|更新于",
)
DAY_AGE = rf"(?:^|(?<=[·•|(])|(?<=[·•|] )|{POSTED}:? ?){_DAY_WORD}(?=[.)]?$| [·•|])"
# "More than 30 days ago" is a rule, not an age.
THRESHOLD = _any(
    r"\b(?:than|least|most|within|up to|over|if|unless|als|mindestens|höchstens|spätestens|dan|minstens|uiterlijk",
    r"plus de|moins de|au moins|más de|menos de|al menos|en az|en geç|en fazla|حداقل|حداکثر|بیش از)\b(?! a minute)",
    "至少|最迟|超过|提前|须|请",
)

_AMOUNT = r"\d+(?:[.,٬٫  ]\d+){0,3} ?(?:[kmb]\b|[万萬千亿]|mil\b|bin\b|هزار)?\+?"
COUNTED = _any(
    "(?:page ?)?views?|hits|reads|likes?|shares|comments?|repl(?:y|ies)|followers?|subscribers?|visits|reviews?|ratings?",
    r"downloads|retweets?|upvotes?|reactions?|watchers|watching|(?:users?|visitors?|people|members?|guests?) online",
    "online (?:users|visitors|now)|visitors today|visitor (?:count(?:er)?|number)",
    "(?:seiten)?aufrufe|ansichten|zugriffe|kommentare?|bewertung(?:en)?|abonnenten|(?:besucher|nutzer|benutzer) online",
    "besucher heute|mal (?:gelesen|angesehen|aufgerufen|geteilt)",
    "weergaven|reacties?|volgers|beoordelingen|(?:keer|x) (?:bekeken|gelezen|gedeeld)|(?:bezoekers|gebruikers) online",
    "vues?|lectures|commentaires?|partages|abonnés|avis|j['’]aime|(?:visiteurs?|utilisateurs?) en ligne",
    "vistas|visitas|visualizaciones|lecturas|comentarios?|seguidores|me gusta|opiniones|reseñas|valoraciones",
    "(?:usuarios?|visitantes) (?:en línea|conectados)",
    "(?:kez |defa )?(?:görüntülen(?:me|di)|görüntüleme|okun(?:ma|du)|izlen(?:me|di))(?: sayısı)?|beğeni|yorum|takipçi|paylaşım",
    "değerlendirme|(?:kişi|kullanıcı|ziyaretçi) (?:çevrimiçi|online)|ziyaretçi sayısı",
    "[次人条个]?(?:浏览|阅读|点击|访问|观看|播放|评论|点赞|转发|收藏|瀏覽|閱讀|點擊|閲覧)(?:次数|人数|次數|[量数數])?|在线人数|人在线",
    "(?:تعداد )?(?:بازدید(?:ها)?|دیدگاه|نظر(?:ات)?|لایک|دنبال.?کننده)|(?:نفر|کاربر|کاربران|افراد) آنلاین",
)
_TALLY = _any(rf"{_AMOUNT} ?{COUNTED}", rf"(?:total )?{COUNTED} ?[:：(（]? ?{_AMOUNT}(?: ?[次)）])?")
_AUDIENCE = _any(
    rf"{_AMOUNT} (?:other )?(?:people|persons?|users?|visitors?|customers?|shoppers?|guests?|others) (?:are |is |have |has )?"
    r"(?:currently |now )?(?:viewing|looking at|watching|reading|browsing|viewed|online|bought this|found this)",
    r"\d+ (?:out )?of \d+ (?:\w+ )?found this",
    rf"(?:viewed|read|shared|visited|downloaded) {_AMOUNT} times|you are visitor (?:number |no\. |#)?{_AMOUNT}",
    rf"{_AMOUNT} (?:sold|bought) in (?:the )?(?:last|past)|in {_AMOUNT} (?:people['’]s )?(?:carts|baskets)",
    rf"{_AMOUNT} (?:andere )?(?:person(?:en)?|besucher|nutzer|kunden|leute) (?:sehen|sieht|schauen|schaut|betrachten|lesen|sind (?:gerade )?online)",
    rf"(?:sehen|schauen) sich {_AMOUNT} (?:personen|besucher|nutzer|kunden)|{_AMOUNT}[ -]?mal (?:gelesen|angesehen|aufgerufen)",
    rf"{_AMOUNT} (?:andere )?(?:mensen|personen|persoon|bezoekers?|anderen) (?:bekijk(?:en|t)|kijk(?:en|t)|lezen)",
    rf"(?:bekijken|kijken) {_AMOUNT} (?:mensen|personen|bezoekers)|{_AMOUNT} keer (?:bekeken|gelezen)",
    rf"{_AMOUNT} (?:autres )?(?:personnes?|visiteurs?|clients?|internautes?) (?:regardent?|consultent?|lisent|sont en train de)",
    rf"(?:vue?|lue?|consultée?) {_AMOUNT} fois|(?:visto|leído|vista) {_AMOUNT} veces",
    rf"{_AMOUNT} (?:personas?|usuarios?|visitantes?|clientes?) (?:más )?(?:están? )?(?:viendo|mirando|leyendo)",
    rf"{_AMOUNT} (?:kişi|kullanıcı|ziyaretçi)(?: \w+){{0,4}} (?:bakıyor|inceliyor|görüntülüyor|izliyor|okuyor|görüntüledi|inceledi)",
    rf"{_AMOUNT} (?:kez|defa) (?:görüntülendi|okundu|izlendi)",
    rf"{_AMOUNT} ?(?:人|位用户|位访客|名用户)(?:正在|在|已)(?:浏览|查看|观看|阅读|看|线|瀏覽)|(?:浏览|阅读|访问)了? ?{_AMOUNT} ?次",
    rf"{_AMOUNT} (?:نفر|کاربر)(?: \w+){{0,3}} (?:در حال (?:مشاهده|بازدید|تماشا|دیدن)|آنلاین|مشاهده می)|{_AMOUNT} بار (?:دیده|مشاهده|خوانده)",
)
COUNTER = _any(
    rf"(?:{_START}|(?<=\0 )|(?<=[\u4e00-\u9fff] )){_TALLY}(?: {_TALLY}){{0,3}}(?:{_STOP}|(?= \0))", _AUDIENCE
)

_ID_LABEL = _any(
    r"(?:request|trace|session|correlation|ray|activity|page|render|debug|visitor)[ _-]?id|(?:csrf|session) token|nonce",
    r"served (?:by|from)|your ip(?: address)?(?: is)?|(?:anfrage|sitzungs|verzoek|aanvraag|sessie)[ -]?id",
    "(?:id|identifiant|identificador) de (?:la )?(?:requête|session|solicitud|petición|sesión)",
    "(?:istek|oturum) (?:kimliği|id|no)|(?:请求|会话|追踪) ?(?:id|编号|标识)|شناسه.? (?:درخواست|نشست)",
)
_TIMED = _any(
    r"(?:generated|rendered|loaded|served|processed|executed|created) in|(?:load|render|execution|generation|query) time",
    "(?:generiert|erstellt|geladen|gegenereerd) in|(?:générée?|generad[oa]) en|(?:执行|加载|生成)时间|耗时|用时",
)
TOKEN = _any(
    rf"{_ID_LABEL} ?[:：#=]? ?(?=[\w.:/+=-]*\d|[a-f]{{6}})(?a:[\w:/+=-]|\.(?=\w)){{4,100}}",
    rf"{_TIMED}[:：]? ?(?:\d+[.,]\d+ ?(?:s|secs?|se[ck]ond\w*|sekunden|segundos|秒)|[\d.,]+ ?(?:ms|毫秒))(?!\w)"
    r"(?:[ ,(]+(?:with )?\d+ queries)?",
    r"\(\d+[.,]\d+ seconds\)|\d+[.,]\d+ saniyede",
)

RIGHTS = _any(
    r"[©ⓒ]|\(c\) ?(?:19|20)\d\d|copyright:? \d|all rights reserved|rechte vorbehalten|rechten voorbehouden|droits réservés",
    "derechos reservados|hak(?:kı|ları) saklıdır|版权所有|版權所有|حقوق.{0,60}محفوظ",
)
YEARS = r"(?<![\d.,$€£])(?:19|20|1[34]|۱[۳۴]|۲۰)\d\d(?: ?[-–—] ?(?:\d\d){1,2})?(?![\d]|[.,]\d)"
