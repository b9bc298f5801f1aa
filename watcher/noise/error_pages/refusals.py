"""How a site says that it will not, or cannot, show a page.

Patterns are for lower-case text, and run: English, German, Dutch, French, Spanish, Turkish, Chinese, Persian.
A `headline` must be a whole title or heading. A `statement` may stand anywhere in a sentence, so it has to
be about the site or its visitor: a swimming pool can be closed for maintenance too.
"""

from __future__ import annotations

from dataclasses import dataclass

from watcher.errors import FailureCode, PageError


@dataclass(frozen=True, slots=True)
class Refusal:
    code: FailureCode
    reason: str
    headline: tuple[str, ...]
    statement: tuple[str, ...]

    def error(self) -> PageError:
        return PageError(self.reason, self.code)


BOT_WALL = Refusal(
    "denied",
    "a bot wall stands in for the page",
    (
        "just a moment|one moment,? please|one more step|attention required|pardon our interruption|captcha"
        "|robot check",
        r"(?:\w+ )?(?:security|browser|bot|human) (?:check(?:point)?|verification|challenge)"
        r"|verification required",
        "client challenge|ddos-guard|robot or human|are you (?:a )?(?:robot|human)|please wait|verifying",
        "einen moment|nur einen moment|sicherheits(?:über)?prüfung|sicherheitsabfrage|even geduld"
        "|beveiligingscontrole",
        "un instant|vérification de sécurité|un momento|(?:verificación|comprobación) de seguridad",
        "bir dakika lütfen|güvenlik (?:kontrolü|doğrulaması)|请稍候|安全(?:验证|检查)|人机验证|验证码"
        "|访问验证|بررسی امنیتی|لطفا صبر کنید",
    ),
    (
        r"(?:verify|verifying|confirm|prove|make sure|making sure|check(?:ing)?|know|show us)(?: that"
        r"| if)? you(?: are|'re) (?:an? )?(?:human|real|not an? (?:ro)?bot)",
        r"are you (?:a )?(?:robot|human)|you(?: are|'re| were| might be| may be) a (?:ro)?bot"
        r"|human,? and not a (?:ro)?bot",
        "(?:checking|verifying) (?:your browser|(?:if )?the site connection|your connection)"
        "|review the security of your connection",
        "(?<!to detect )(?<!prevent )(?:unusual|suspicious|automated) (?:traffic|activity|requests|access"
        "|queries)",
        "enable (?:javascript and )?cookies to continue",
        "press (?:&|and) hold|(?:complete|solve) the (?:security check|captcha|challenge|puzzle)"
        "|(?:enter|type) the characters you see",
        "your request is being verified|ddos protection by|enable js and disable any ad ?blocker"
        "|performing security verification",
        "using automation tools|slide (?:right )?to (?:verify|complete|secure)|incapsula incident"
        "|protect (?:itself|against) .{0,20}(?:attacks|bots)",
        "(?:sie|du) (?:ein mensch|kein (?:ro)?bot(?:er)?) (?:sind|bist)|sind sie ein (?:mensch|roboter)"
        "|browser wird (?:über|ge)prüft|ungewöhnliche\\w* datenverkehr",
        "(?:u|je) (?:een mens|geen (?:ro)?bot) bent|(?:bent u|ben je) een (?:mens|robot)"
        "|browser (?:wordt gecontroleerd|controleren)",
        "vous (?:êtes (?:bien )?(?:un )?(?:être )?humain|n'êtes pas un robot)|êtes-vous un (?:robot|humain)"
        "|vérification de votre navigateur|trafic (?:inhabituel|exceptionnel)",
        "(?:eres|es|seas) (?:un )?(?:ser )?humano|no (?:eres|es) un robot|eres un robot"
        "|(?:comprobando|verificando) [st]u navegador|tráfico inusual",
        "(?:insan|gerçek kişi) olduğunuzu?|robot olmadığınızı?|robot musunuz"
        "|tarayıcınız (?:kontrol ediliyor|doğrulanıyor)|olağan ?dışı trafik",
        "[您你](?:是否)?是(?:真人|人类)|不是机器人|完成.{0,4}验证|(?:检查|验证)[您你]的浏览器"
        "|[拖滑]动.{0,4}滑块|异常(?:流量|访问)|(?:访问|环境)异常",
        "ربات نیستید|انسان هستید|ربات هستید|بررسی مرورگر|ترافیک غیر.?(?:عادی|معمول)"
        "|در .?حال انتقال به .{0,12}سایت",
    ),
)
RATE_LIMIT = Refusal(
    "server",
    "a rate-limit notice stands in for the page",
    ("429|too many requests|rate limit(?:ed| exceeded| reached)|slow down",),
    (
        "too many requests|(?:being|been|are) rate.?limited|rate limit (?:exceeded|reached)"
        "|exceeded (?:the|your|our) .{0,20}limit",
        "zu viele anfragen|te veel (?:verzoeken|aanvragen)|trop de (?:requêtes|demandes)"
        "|demasiadas (?:solicitudes|peticiones)",
        "çok fazla istek|(?:请求|访问|操作)(?:过于|太)频繁|请求(?:次数)?过多|درخواست.{0,20}بیش از حد",
        "you are (?:now )?in (?:line|the queue)|virtual (?:queue|waiting room)",
    ),
)
DENIED = Refusal(
    "denied",
    "an access-denied notice stands in for the page",
    (
        "40[136]|451|forbidden|not acceptable|unauthori[sz]ed|blocked"
        "|(?:access|permission|request) (?:denied|blocked|rejected|restricted|forbidden)",
        "zugriff verweigert|zugang verweigert|verboten|toegang geweigerd|geen toegang"
        "|accès (?:refusé|interdit|bloqué)",
        "acceso (?:denegado|prohibido|bloqueado)|erişim (?:engellendi|reddedildi)|拒绝访问|访问被拒绝"
        "|禁止访问|访问受限|دسترسی (?:غیر.?مجاز|ممنوع)|عدم دسترسی",
    ),
    (
        "you (?:do not|don't) have (?:the )?(?:permission|access|authori[sz]ation) to"
        "|you(?: are|'re) (?:not (?:authori[sz]ed|allowed)|unable) to (?:access|view)",
        "(?:you|your (?:ip|request|access)[\\w ]{0,20}?|request"
        "|access(?: to (?:this|the|our) (?:page|(?:web)?site|service|resource|content))?)(?: have| has"
        "|'ve)? (?:been|was|is) (?:temporarily )?(?:blocked|denied|rejected|banned|limited|restricted)",
        "requested url was rejected|request (?:blocked|unsuccessful|could not be satisfied)"
        "|not available in your (?:country|region|location)|^access denied",
        "zugriff.{0,30} (?:verweigert|gesperrt|blockiert)|keine berechtigung"
        "|anfrage wurde (?:blockiert|abgelehnt)",
        "toegang.{0,30} (?:geweigerd|geblokkeerd)|geen (?:toegang|toestemming) (?:tot|om) deze",
        "accès.{0,30} (?:refusé|bloqué)|n'(?:avez|êtes) pas (?:l'autorisation|la permission|autorisé)"
        "|vous avez été bloqué",
        "acceso.{0,30} (?:denegado|bloqueado)|no tienes? (?:permiso|autorización) para|has? sido bloquead",
        "erişim(?:iniz)? (?:engellen|reddedil)|(?:erişim|görüntüleme) (?:izniniz|yetkiniz) (?:yok|bulunma)",
        "(?:没有|无)权限?(?:访问|查看)|(?:访问|请求)已?被(?:拒绝|拦截|阻止|阻断)"
        "|دسترسی شما.{0,30}(?:مسدود|محدود)|اجازه.? دسترسی.{0,30}ندارید",
    ),
)
LOGIN = Refusal(
    "denied",
    "a login form stands in for the page",
    (
        r"(?:please |member |customer |user )?(?:log|sign)[ -]?(?:in|on)(?: to [\w ]{1,30}| required)?"
        r"|authentication required|session expired",
        "anmeld(?:en|ung)(?: erforderlich)?|einloggen|inloggen|aanmelden|connexion(?: requise)?|se connecter"
        "|identifiez-vous",
        "inicia(?:r)? sesión|inicio de sesión|(?:üye )?girişi?(?: yap(?:ın)?)?|oturum aç(?:ın)?"
        "|(?:用户|请先?)?登录|ورود(?: به [\\w ]{1,20})?",
    ),
    (
        "(?:log|sign) ?in to (?:continue|view|see|access|read)"
        "|(?:must|need to|have to) (?:be (?:logged|signed) in|(?:log|sign) ?in)"
        "|session has (?:expired|timed out)",
        "melden sie sich an, um|müssen (?:sich anmelden|angemeldet sein|eingeloggt sein)|log in om"
        "|moet (?:ingelogd zijn|inloggen)",
        "(?:connectez-vous|vous connecter) pour|devez (?:être connecté|vous connecter)"
        "|inici[ae]r? sesión para|debes? iniciar sesión",
        "için (?:lütfen )?(?:giriş yap|oturum aç)|请先?登录|登录后(?:才能|可|继续|查看)"
        "|برای (?:ادامه|مشاهده).{0,30}وارد",
    ),
)
MAINTENANCE = Refusal(
    "server",
    "a maintenance notice stands in for the page",
    (
        "(?:(?:web)?site |system )?(?:is )?(?:currently |temporarily )?(?:under|down for|undergoing"
        "|in) (?:scheduled )?(?:maintenance|construction)",
        "(?:(?:web)?site )?maintenance(?: mode| in progress| en cours)?"
        "|(?:we(?:'ll| will) )?be (?:right )?back(?: soon| shortly)?|back soon",
        "(?:(?:web)?site |service )?(?:temporarily (?:unavailable|offline|down))|site offline",
        "wartungs?(?:arbeiten|modus)?|wir sind (?:bald|gleich|in kürze) (?:wieder da|zurück)"
        "|(?:in )?onderhoud(?:smodus)?|we zijn zo terug",
        "(?:site )?en maintenance|(?:sitio )?(?:en )?mantenimiento|volvemos (?:pronto|enseguida)"
        "|(?:site )?bakım(?:da(?:yız)?| modu| çalışması)",
        "(?:网站|系统)?(?:正在)?(?:升级)?维护中?|(?:سایت )?در (?:دست|حال) (?:تعمیر|به.?روز.?رسانی)(?: است)?",
    ),
    (
        r"\b(?:(?:web)?site|page|store|shop|portal|service|system|server|we)s?(?: is| are|'re"
        r"|'s)? (?:currently |temporarily |briefly )?"
        r"(?:down|offline|unavailable|closed|undergoing|under|performing|doing|carrying out"
        r"|in)\b[\w ]{0,30}? (?:maintenance|upgrades?)",
        r"^(?:temporarily |briefly |currently )?(?:down|unavailable|offline) for (?:\w+ )?maintenance"
        r"|maintenance mode",
        r"(?:web)?site is (?:currently |temporarily )+(?:unavailable|offline|down|being (?:updated|upgraded))"
        r"|(?:updating|upgrading|improving) (?:our|the) (?:web)?site",
        "be back (?:online|up) (?:soon|shortly)|(?:web)?site will be (?:back|available) (?:soon|shortly)",
        "(?:seite|website|shop|portal).{0,50}(?:wartung|gewartet|vorübergehend nicht)"
        "|wartungsarbeiten.{0,50}(?:seite|website|shop|nicht erreichbar)|wir führen.{0,30}wartungsarbeiten",
        "(?:site|pagina|webshop).{0,40}(?:onderhoud|tijdelijk (?:niet|offline))"
        "|onderhoud.{0,40}(?:site|niet bereikbaar)|we voeren.{0,30}onderhoud",
        "(?:site|boutique|service).{0,40}(?:en (?:cours de )?maintenance"
        "|(?:temporairement|momentanément) (?:indisponible|inaccessible))|effectuons.{0,30}maintenance",
        "(?:sitio|web|página|tienda).{0,40}(?:en mantenimiento|por mantenimiento|temporalmente)"
        "|estamos (?:realizando.{0,30}|en )mantenimiento",
        "(?:site|sistem|sayfa).{0,40}bakım|bakım çalışması.{0,60}(?:site|hizmet verem)",
        "(?:网站|系统|站点|服务器|页面).{0,8}(?:维护|升级)"
        "|(?:سایت|سامانه).{0,30}در (?:دست|حال) (?:تعمیر|به.?روز|بروز|ارتقا|نگهداری)",
    ),
)
NOT_FOUND = Refusal(
    "gone",
    "a not-found notice stands in for the page",
    (
        "404|410|(?:(?:page|file|content|article|product|resource) )?not found"
        "|page (?:unavailable|not available|missing)|no such page",
        "(?:seite )?nicht gefunden|(?:pagina )?niet gevonden|page (?:introuvable|non trouvée)"
        "|(?:página )?no encontrada",
        "sayfa bulunamadı|(?:页面|网页)(?:不存在|未找到|走丢了|找不到了?)|(?:找不到|未找到)(?:页面|网页)"
        "|صفحه.{0,12}(?:یافت|پیدا) نشد",
    ),
    (
        r"\b(?:page|url)\b[\w ',/]{0,50}?(?:(?:not|n't|cannot|no longer) (?:be |been |seem to )?(?:found"
        r"|exists?|here)|no longer available|(?:isn't|is not) available|has been (?:re)?moved|gone missing)",
        r"(?:can't|cannot|couldn't|could not|unable to|didn't) (?:seem to )?(?:find|locate) (?:the|that|this"
        r"|what) (?:\w+ )?(?:page|you)|nothing was found at this location",
        "seite.{0,50}(?:nicht gefunden|existiert (?:leider )?nicht|nicht (?:mehr )?(?:finden|vorhanden))"
        "|seite gibt es (?:leider )?nicht",
        "pagina.{0,50}(?:niet (?:worden )?gevonden|bestaat (?:helaas )?niet|niet vinden)",
        "page.{0,50}(?:introuvable|n'existe (?:pas|plus)|pas été trouvée)"
        "|página.{0,50}(?:no existe|no se (?:ha )?encontr|no se encuentra)"
        "|no (?:podemos|pudimos|hemos podido) encontrar (?:la|esa|esta) página",
        "sayfa.{0,40}(?:bulunama|mevcut değil|kaldırılmış)"
        "|(?:页面|网页).{0,10}(?:不存在|未找到|找不到|已被?删除)|صفحه.{0,40}(?:یافت نشد|پیدا نشد|وجود ندارد)",
    ),
)
SERVER_ERROR = Refusal(
    "server",
    "an error notice stands in for the page",
    (
        r"50[0-4]|52\d|(?:internal |server |application |database |runtime |unexpected |fatal )*error"
        r"|bad gateway|gateway time-?out|service unavailable",
        "something went wrong|an? (?:unexpected )?error (?:has )?occurred|web server is down"
        "|connection timed out|whitelabel error page",
        "(?:interner )?(?:server)?fehler|(?:interne )?(?:server)?fout"
        "|erreur(?: interne)?(?: du)?(?: serveur)?|error (?:interno )?del servidor",
        "(?:sunucu )?hata(?:sı)?|服务器(?:内部)?错误|出错了|系统错误|خطا(?:ی (?:داخلی )?سرور)?",
    ),
    (
        "internal (?:server )?error|something(?: has)? (?:went|gone) wrong"
        "|(?:error|exception) (?:has )?occurred|encountered an? (?:\\w+ )?error",
        "error establishing a database connection"
        "|(?:could not|unable to|can't) connect to .{0,20}(?:database|server)"
        "|critical error on (?:this|your) website",
        "server (?:is temporarily unable|error in '|is too busy)|no healthy upstream|upstream connect error"
        "|backend fetch failed|^fatal error:|^warning: \\w+\\(\\): |sqlstate\\[",
        "^(?:sorry, )?(?:this|the) (?:page|content) (?:could ?|can ?|ca)n['o]t be (?:loaded|displayed)",
        "having technical (?:difficulties|problems)|experiencing technical"
        "|invalid response from (?:an|the) upstream",
        "fehler (?:ist )?aufgetreten|etwas (?:ist )?schief ?ge|er is (?:iets mis ?gegaan|een fout opgetreden)"
        "|er ging iets mis",
        "erreur (?:\\w+ )?(?:est survenue|s'est produite)|(?:se ha producido|ha ocurrido|ocurrió) un error"
        "|algo (?:salió|ha ido) mal",
        "bir hata (?:oluştu|meydana geldi)|bir şeyler ters gitti"
        "|(?:服务器|系统)(?:繁忙|开小差|异常|.{0,4}错误)|خطایی.{0,20}رخ داد|مشکلی پیش آمد",
    ),
)
_SERVER = r"(?:nginx|openresty|tengine|apache2?|tomcat|caddy|lighttpd|litespeed|(?:http|web) server)"
DEFAULT_TITLE = (
    rf"welcome to {_SERVER}(?: on [\w ]+)?!?|{_SERVER} works!?|apache tomcat/[\d.]+"
    rf"|{_SERVER}[\w' ]{{0,20}} (?:default|test) page(?:: it works| powered by.*)?"
    rf"|test page for the [\w ]*{_SERVER}.*|iis(?: windows(?: server)?|\d+)"
    "|(?:domain )?default (?:web ?site )?page|没有找到站点|恭喜，站点创建成功！"
)
PARKED = Refusal(
    "gone",
    "a parked domain or a server's default page stands in for the page",
    (
        "it works|account suspended|domain (?:for sale|parked|expired)|parked domain",
        DEFAULT_TITLE,
    ),
    (
        r"(?:domain(?: name)?|\w\.[a-z]{2,6}) (?:is|may be) (?:for sale|parked)|buy this domain"
        r"|domain(?: name| registration)? has expired|parked free",
        f"{_SERVER}.{{0,20}}(?:successfully installed|is working[.!])|successfully installed {_SERVER}"
        "|test the (?:proper|correct) operation of|no web ?site (?:is configured )?at this address",
        "(?:this|hosting) account has been suspended"
        "|default (?:welcome|web) page|(?:web)?site has been suspended",
        "domain.{0,30}(?:zum verkauf|kaufen|geparkt)"
        "|domein(?:naam)?.{0,20}(?:te koop|gereserveerd|geparkeerd)"
        "|domaine.{0,20}(?:à vendre|en vente|a expiré)",
        "dominio.{0,20}(?:en venta|a la venta|ha caducado)|alan adı.{0,20}satılık"
        "|域名.{0,8}(?:出售|转让|已过期|已到期)|دامنه.{0,30}فروش",
    ),
)
REFUSALS = (BOT_WALL, RATE_LIMIT, DENIED, MAINTENANCE, NOT_FOUND, PARKED, LOGIN, SERVER_ERROR)

# Addresses and ids that only a challenge has. Ordinary pages carry the same vendors' other scripts.
CHALLENGE = (
    r"captcha-delivery\.com|/chl_page/|_incapsula_resource\?(?:cwudnsai|swudnsai)|px-captcha"
    r"|challenge-(?:form|stage|container|running)"
    r"|sec-(?:if-)?cpt|/ips\.js|anubis_challenge|ddos-guard/js-challenge|/_fs-ch-|sgcaptcha"
    r"|perfdrive\.com/captcha"
)
CAPTCHA = r"\b(?:cf-turnstile|h-captcha|g-recaptcha|geetest_holder)\b"
# A page that reports on maintenance or errors, and is not out of order itself.
STATUS_PAGE = (
    r"\bstatus\b(?! code|:? \d)|operational|incidents?\b|uptime"
    r"|will be (?:down|unavailable|offline|under|perform|carr|closed)|upcoming"
    "|betriebsbereit|störungen|storingen|opérationnel|état d(?:u|es) service|sera (?:en|indis)|estado del? "
    "|operativo|estará"
    "|durumu|yapılacak|将于|将在|运行正常|服务状态|وضعیت"
)
# "Maintenance" heads many an honest page, which does not ask its reader to come back.
APOLOGY = (
    "soon|shortly|later|back|sorry|under maintenance|down for|unavailable|mode|bald|später|kürze|wieder"
    "|geduld|snel|straks|terug"
    "|bientôt|plus tard|en maintenance|en cours|pronto|tarde|breve|en mantenimiento|sonra|yakında|bakımda"
    "|稍后|维护中|正在|زودی|بعدا|در دست"
)
