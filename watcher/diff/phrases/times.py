"""Clocks, countdowns and ages."""

from watcher.diff.phrases.parts import STOP, any_of

MONTH = any_of(
    r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
    r"(?:uar[yi]?|ruar[yi]?|ch|z|zo|il|[eiy]|io|ust|ustus|t|tember|ober|ember)?",
    "maart|mrt|mei",
    r"janv(?:ier)?|févr?(?:ier)?|mars|avr(?:il)?|juin|juil(?:let)?|août|(?:sept|nov|déc)embre|déc|octobre",
    r"ene(?:ro)?|febrero|abr(?:il)?|mayo|ago(?:sto)?|(?:sept|nov|dic)iembre|dic|octubre",
    "ocak|şubat|mart|nisan|mayıs|haziran|temmuz|ağustos|eylül|ekim|kasım|aralık",
    "فروردین|اردیبهشت|خرداد|تیر|مرداد|شهریور|مهر|آبان|آذر|دی|بهمن|اسفند",
    "ژانویه|فوریه|مارس|آوریل|مه|ژوئن|ژوئیه|اوت|سپتامبر|اکتبر|نوامبر|دسامبر",
)
WEEKDAY = any_of(
    "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?",
    "(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch",
    "(?:maan|dins|woens|donder|vrij|zater|zon)dag",
    "(?:lun|mar|mercre|jeu|vendre|same)di|dimanche",
    "lunes|martes|miércoles|jueves|viernes|sábado|domingo",
    "pazartesi|salı|çarşamba|perşembe|cumartesi|cuma|pazar",
    "(?:یک|دو|سه|چهار|پنج)?[ \u200c]?شنبه|جمعه",
)
_DAY_WORD = any_of(
    "today|yesterday|heute|vorgestern|gestern|vandaag|eergisteren|gisteren|aujourd['’]hui|avant-hier|hier",
    "hoy|anteayer|ayer|bugün|dün|今天|昨天|前天|امروز|دیروز",
)
TIME = r"(?<![\d:])\d{1,2}(?:[:：]\d\d| ?h ?\d\d|\.\d\d(?= ?(?:uhr|uur))|[时時点]\d{1,2}分)"
_ZONE = r"[ap]\.?m\.?|utc|gmt|(?-i:[A-Z]{1,3}T|ME[SZ]{1,2}|TSİ)|uhr|uur|h|hrs?"
_CONNECTOR = "at|on|of|am|um|den|op|om|le|à|el|del?|a las?|saat|ساعت|در"
_FIGURES = r"\d{1,4}(?:[-/.:：Th+]\d{1,6}){0,8}(?:st|nd|rd|th|er|z|[ap]m|'[dt][ae])?(?!\d)"
_CJK_PART = "[年月日时時点分秒号]|[上下]午|(?:星期|周|週)[一二三四五六日天]"
_STAMP_PART = any_of(
    _FIGURES, _CJK_PART, rf"{any_of(MONTH, WEEKDAY, _DAY_WORD, _ZONE, _CONNECTOR)}(?![^\W\d])"
)
# A date, a time or both, in whatever order.
STAMP = rf"(?>{_STAMP_PART}(?:[ ,.،|()+/–-]{{0,3}}{_STAMP_PART}){{0,14}})\)?"

# With these, even a bare date is the clock's.
NOW = any_of(
    r"(?:current|server|local|system) (?:date and time|time|date)(?: in \w+(?: [a-z]+)?(?=:| is))?(?: is)?",
    r"time now|the time is(?: now)?|it(?: is|['’]s)(?: now| currently)?(?= \d\d?:)|it is now|^now(?=:)",
    r"today is|today['’]s date(?: is)?"
    r"|(?:generated|rendered|retrieved|accessed|printed|cached)(?= (?:on|at)\b|:| \d)",
    r"aktuelle (?:uhr)?zeit|serverzeit|ortszeit|heute ist|es ist jetzt|es ist(?= \d\d?:)|generiert|abgerufen",
    "seite (?:wurde )?(?:erstellt|erzeugt)|page (?:was )?(?:created|served)|pagina (?:aan)?gemaakt",
    "huidige (?:tijd|datum)|servertijd|lokale tijd|het is nu|vandaag is het|gegenereerd",
    "heure (?:actuelle|locale|du serveur)|nous sommes le|il est(?: actuellement)?|générée?",
    "(?:hora|fecha) (?:actual|local|del servidor)|hoy es|son las|generad[oa]",
    "(?:sunucu|sistem) saati|(?:yerel|güncel|şu anki) saat|şu an(?:da)? saat|bugünün tarihi"
    "|oluşturul(?:du|ma zamanı)",
    "(?:当前|现在|服务器|系统|本地|當前|現在)(?:时间|日期|時間|時刻)是?|今天是|现在是|生成(?:于|时间)",
    "(?:زمان|ساعت|تاریخ) (?:فعلی|کنونی|سرور|جاری|امروز)|هم[ \u200c]?اکنون",
    r"^امروز(?=:? ?\w*.?(?:شنبه|جمعه))",
)
# These say no more than a bare time would.
TIME_LABEL = any_of(
    "time|date|timestamp|clock|(?:uhr)?zeit|datum|tijd|heure|hora|fecha|saat|tarih|(?:北京)?时间|ساعت|زمان"
)
# With these it takes a time of day: "Last updated 2 March" is the publisher's word of a change.
REFRESHED = any_of(
    "(?:last )?(?:updated?|refreshed|checked|modified|synced|built|loaded)|last (?:check|refresh|sync)|as of"
    "|as at",
    "(?:zuletzt )?(?:aktualisiert|geändert)|(?:letzte )?aktualisierung|letzte änderung|stand",
    "(?:laatst )?(?:bijgewerkt|gewijzigd|geüpdatet|ververst)|laatste (?:update|wijziging)",
    "(?:dernière )?(?:mise? à jour|actualisation)|dernière modification|actualisée?",
    "(?:última )?actualización|actualizad[oa]|última modificación",
    "(?:son )?güncelle(?:n?me(?: tarihi| zamanı| saati)?|ndi)",
    "(?:最后|最近|最後|最終)?(?:更新|刷新)(?:时间|時間|日期|日時|于|於)?",
    "(?:آخرین )?(?:به[ \u200c]?روز|بروز)[ \u200c]?(?:رسانی|شده)",
)
# A time that somebody has set.
APPOINTED = any_of(
    r"\b(?:deadline|due|clos(?:es?|ing)|open(?:s|ing)?|until|before|expir\w+|ends?|starts?|begins?|depart\w*"
    r"|arriv\w+|valid|effective|daily|every|each|next|will|scheduled?|must|cut-?off|kick-?off",
    r"duration|record|length|dauer|duur|durée|duración|süre|مدت",
    r"frist|\w+schluss|bis|beginn\w*|täglich|jeden|nächste\w*|gültig|abfahrt|termin",
    r"uiterlijk|sluit\w*|tot|dagelijks|elke|volgende|geldig|aanvang|vertrek",
    r"limite|avant|jusqu|clôture|chaque|tous|prochaine?|début|départ|échéance",
    r"plazo|límite|hasta|antes|cierre|cada|diariamente|próxim[oa]|inicio|salida",
    r"kadar|başvuru|bitiş|başlangıç|her|sonraki|kalkış|مهلت|تا|هر|بعدی|شروع|پایان)\b",
    "截止|截至日|之前|开始|结束|每[天日周]|下次|有效期|营业|开放",
)
COUNTDOWN = any_of(
    r"\d+ ?(?:hours?|hrs?|h)\b[ ,:]*(?:and )?\d+ ?(?:minutes?|mins?|m)\b[ ,:]*(?:and )?\d+ ?(?:seconds?|secs?"
    r"|s)\b(?= (?:left|remaining))",
    r"(?<=order within )\d+ ?(?:hours?|hrs?|h)\b[ ,]*(?:and )?\d+ ?(?:minutes?|mins?|m)\b",
    r"(?<=ends in )(?:\d+ days?,? )?\d+ hours?,? (?:and )?\d+ min(?:ute)?s?\b",
    r"(?:ends in|time left|endet in|eindigt over|se termine dans|termina en|kalan süre|倒计时|剩余时间"
    r"|زمان باقی.?مانده)"
    r"[:：]? ?(?:\d+ ?\w{1,5},? )?(?:\d\d? ?: ?\d\d ?: ?\d\d|\d+ ?h \d+ ?m \d+ ?s)\b",
)

_UNIT = any_of(
    "(?:second|sec|minute|min|hour|hr|day|week|wk|month|mo|year|yr|moment)s?|[smhdwy]",
    "sekunden?|sek|minuten|stunden?|std|tag(?:en)?|wochen?|monat(?:en)?|jahr(?:en)?",
    "seconden?|minuut|uur|uren|dag(?:en)?|weken|maand(?:en)?|jaar",
    "secondes|heures?|jours?|j|semaines?|mois|ans?|instants?",
    "(?:segundo|minuto|hora|día|semana|año|momento)s?|mes(?:es)?",
    "saniye|sn|dakika|dk|saat|sa|gün|hafta|ay|yıl",
    "ثانیه|دقیقه|ساعت|روز|هفته|ماه|سال",
)
_COUNT = any_of(
    r"\d{1,3}|an?|one|two|three|a few|several|eine[rm]|zwei|drei|wenigen|een|één|twee|drie|enkele",
    "(?:moins d['’])?une?|deux|trois|quelques|un[ao]s?|dos|tres|bir|iki|üç|birkaç|یک|دو|سه|چند",
)
_SPAN = rf"{_COUNT} ?{_UNIT}\.?(?:,? (?:and |und |en |et |y |و )?{_COUNT} ?{_UNIT}\.?)?"
_AGE = any_of(
    rf"\b(?:about |ongeveer |yaklaşık |حدود |less than (?=a ))?{_SPAN} (?:ago|geleden|önce|پیش|قبل)",
    rf"\b(?:vor|il y a|hace) (?:etwa |environ |aproximadamente )?{_SPAN}",
    r"(?:\d{1,3}|[一两二三四五六七八九十几半]{1,3}) ?(?:个|個)?(?:秒钟?|分[钟鐘]?|小[时時]|時間|天|周|週間?"
    r"|星期|[个個ヶか]月|年)前",
    r"\b(?:just now|gerade eben|soeben|zojuist|à l['’]instant|ahora mismo|justo ahora|az önce|لحظاتی پیش"
    r"|همین الان)",
    "刚刚|剛剛",
)
_BYLINE = "by|in|via|von|door|par|por|توسط|güncellendi|yayınlandı|yayımlandı|eklendi|paylaşıldı|aktualisiert"
_BYLINE += "|veröffentlicht|gepostet|bearbeitet|bijgewerkt|geplaatst|yazıldı|gönderildi|منتشر|ارسال|به.?روز"
AGE = rf"{_AGE}(?:{STOP}|(?= (?-i:[A-ZÀ-Þ\d\u3040-\u9fff])| (?:{_BYLINE})\b|更新|发布|发表))"
POSTED = any_of(
    "posted|published|added|updated|edited|veröffentlicht|aktualisiert|geplaatst|bijgewerkt|publiée?"
    "|mis à jour",
    "publicad[oa]|actualizad[oa]|发布于|更新于",
)
_LAST = (
    "last (?:week|month|year)|letzte woche|vorige week|la semaine dernière|la semana pasada|geçen hafta|上周"
)
_THIS_WEEK = "this week|diese woche|deze week|cette semaine|esta semana|bu hafta|本周|این هفته"
_ROUGHLY = any_of(
    "over|almost|nearly|about|(?:more|less) than|über|fast|etwa|mehr als|meer dan|bijna|ongeveer|ruim",
    "plus d[e'’]|moins d[e'’]|presque|environ|más de|menos de|casi|alrededor de|yaklaşık|حدود|بیش از",
)
_ROUGH_AGE = any_of(
    rf"(?:{_ROUGHLY} )?{_SPAN} (?:ago|geleden|önce|پیش)|(?:vor|il y a|hace) (?:{_ROUGHLY} ?)?{_SPAN}",
    _DAY_WORD,
    _THIS_WEEK,
    _LAST,
)
_DATELINE_VERB = any_of(POSTED, REFRESHED)
# In a line that says nothing else, "Updated over a year ago" is an age and no rule.
DATELINE = rf"{_DATELINE_VERB} ?:? ?(?P<after>{_ROUGH_AGE})\.?|(?P<before>{_ROUGH_AGE}) {_DATELINE_VERB}\.?"
DAY_AGE = rf"(?:^|(?<=[·•|(])|(?<=[·•|] )|{POSTED}:? ?)(?:{_DAY_WORD}|{_LAST})(?=[.)]?$| [·•|])"
# Turkish and Chinese say "three days before the start" as they say "three days ago".
COUNTED_FROM = r"(?:[ıiuü]n?d[ae]n|[şç]t[ae]n) $|(?:开始|结束|出发|到期|入住|起飞|截止|开课)$"
# "More than 30 days ago" is a rule, not an age.
THRESHOLD = any_of(
    r"\b(?:than|least|most|within|up to|over|if|unless|als|mindestens|höchstens|spätestens|dan|minstens"
    r"|uiterlijk",
    r"plus de|moins de|au moins|más de|menos de|al menos|en az|en geç|en fazla|حداقل|حداکثر"
    r"|بیش از)\b(?! a minute)",
    "至少|最迟|超过|提前|须|请",
)
