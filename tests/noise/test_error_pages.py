"""Replies with status 200 that are not the page, and honest pages that look like them."""

import pytest

from tests.diff.pages import URL, older_page, page, version
from watcher.model.watch import Watch
from watcher.noise.error_pages.detect import error_page, vanished

TERMS = "".join(
    f"<p>Clause {n}: the hirer returns machine {n} clean and with a full tank.</p>" for n in range(8)
)

# A title, a heading and a line of text.
ERRORS = """
    example.com | | Checking if the site connection is secure
    Security check | Let's confirm you are human | Complete the puzzle before continuing.
    Access to this page has been denied | Before we continue... | Press & Hold to confirm you are a human.
    Bot protection | Your request looks automated | Tick the box below to go on.
    Making sure you're not a bot! | Making sure you're not a bot! | Calculating... Difficulty: 4
    Sorry | We're sorry... | Your computer or network may be sending automated queries.
    Request Rejected | | The requested URL was rejected. Your support ID is: 1842207
    Access Denied | Access Denied | You don't have permission to access this server. Reference #18.2d35
    Sucuri WebSite Firewall | Access Denied - Sucuri Website Firewall | Block ID: BLACK02
    Blocked | Your IP address has been blocked | Write to the webmaster if this is a mistake.
    Unavailable | 451: Unavailable for legal reasons | We cannot serve visitors from your country.
    Whoa there | Whoa there, partner! | You are sending requests too quickly. Try again in a minute.
    Queue | You are in the queue | Your estimated wait is 4 minutes.
    Harbour Tools | We'll be right back | We are making some improvements. Thanks for your patience.
    Harbour Tools | Temporarily unavailable | Please try again later.
    Harbour Tools | Sorry, we're having trouble | Please try again in a few minutes.
    Harbour Tools | Oops! | We couldn't load this page. Please refresh.
    Harbour Tools | Oops! That page can't be found. | Maybe try a search?
    Harbour Tools | Looks like you're lost | There is nothing at this address. Go back to the home page.
    Harbour Tools | Sorry, this page isn't available | The link may be broken.
    Harbour Tools | 404 | This is not the web page you are looking for.
    Error | Application error | An error occurred in the application and your page could not be served.
    | | Application error: a client-side exception has occurred (see the browser console).
    503 Service Temporarily Unavailable | 503 Service Temporarily Unavailable | nginx
    | | Warning: mysqli_connect(): (HY000/1040): Too many connections in /var/www/db.php on line 4
    509 Bandwidth Limit Exceeded | Bandwidth Limit Exceeded | Please try again later.
    Harbour Tools | Your browser is not supported | Please update your browser to use this site.
    Harbour Tools | Cookies required | Please enable cookies to continue.
    Bitte warten | Bitte bestätigen Sie, dass Sie kein Roboter sind | Danach geht es weiter.
    Hafen | Zugriff nicht möglich | Ihre IP-Adresse wurde vorübergehend gesperrt.
    Hafen | Wir sind gleich wieder für Sie da | Wegen Wartungsarbeiten ist unser Angebot nicht verfügbar.
    Hafen | Hoppla! | Diese Seite konnte leider nicht gefunden werden.
    Hafen | Technische Störung | Bitte versuchen Sie es später erneut.
    Haven | Even controleren | Bevestig dat je geen robot bent.
    Haven | Geen toegang | U heeft geen rechten om deze pagina te bekijken.
    Haven | We zijn even offline | Wegens onderhoud zijn we niet bereikbaar. Probeer het later opnieuw.
    Haven | Oeps | Deze pagina bestaat niet meer.
    Port | Vérification en cours | Merci de confirmer que vous n'êtes pas un robot.
    Port | Oups ! | La page que vous cherchez semble introuvable.
    Port | Service indisponible | Veuillez réessayer plus tard.
    Puerto | Verificación | Confirma que no eres un robot.
    Puerto | Acceso restringido | Su dirección IP ha sido bloqueada.
    Puerto | Volveremos pronto | Estamos realizando tareas de mantenimiento.
    Puerto | ¡Vaya! | No hemos encontrado la página que buscas.
    Puerto | Servicio no disponible | Inténtelo de nuevo más tarde.
    Liman | Doğrulama | Lütfen robot olmadığınızı doğrulayın.
    Liman | Erişim engellendi | Bu sayfaya erişim yetkiniz bulunmamaktadır.
    Liman | Kısa bir ara | Sitemiz bakımda, kısa süre sonra döneceğiz.
    Liman | Üzgünüz | Aradığınız sayfaya ulaşılamıyor.
    Liman | Geçici olarak hizmet veremiyoruz | Lütfen daha sonra tekrar deneyiniz.
    港口 | 安全验证 | 请完成下方验证后继续访问。
    港口 | 访问被拦截 | 您的请求可能对网站造成威胁，已被拦截。
    港口 | 系统维护中 | 给您带来不便，敬请谅解。
    港口 | 抱歉 | 您访问的内容不存在或已被删除。
    港口 | 服务暂时不可用 | 请稍后再试。
    بندر | تأیید هویت | لطفاً تأیید کنید که ربات نیستید.
    بندر | به‌زودی برمی‌گردیم | سایت در حال به‌روزرسانی است.
    بندر | متأسفیم | صفحه‌ای که دنبال آن هستید پیدا نشد.
    بندر | سرویس در دسترس نیست | لطفاً بعداً دوباره تلاش کنید.
    Oops | Something's not right | Our systems think you might be a bot.
    Site | We've detected unusual behaviour | To continue, please solve the challenge below.
    403 | That's an error. | Your client does not have permission to get this URL from this server.
    Error 1020 | Access denied | This website is using a security service to protect itself.
    Norrow | High demand | We're experiencing very high traffic. Please try again shortly.
    Norrow | Page not found | Try the search or return to the homepage.
    Norrow | Einen Augenblick | Wir prüfen, ob Sie ein Mensch sind.
    Norrow | Wartungsarbeiten | Unser Shop ist in Kürze wieder erreichbar.
    Norrow | Seite nicht verfügbar | Die angeforderte Seite ist nicht vorhanden.
    Norrow | Gepland onderhoud | Wij werken aan de website. Kom later terug.
    Norrow | Deze pagina is niet beschikbaar | Ga naar de homepage.
    Norrow | Site en travaux | Merci de revenir plus tard.
    Norrow | Prouvez que vous êtes humain | Cochez la case.
    Norrow | Estamos mejorando la web | Vuelve en unos minutos.
    Norrow | Error 404 | Lo que buscas no está aquí.
    Norrow | Demuestra que eres humano | Marca la casilla.
    Norrow | Sayfa mevcut değil | Ana sayfaya dönün.
    Norrow | 网站升级中 | 预计两小时后恢复。
    Norrow | 请证明您不是机器人 | 点击按钮进行验证
    Norrow | سایت موقتاً در دسترس نیست | از شکیبایی شما سپاسگزاریم.
"""
# These could be a short page in their own right, but not where a longer one stood.
REPLACING = """
    Hold on | Hold on a second | We need to check that this request comes from a person.
    Harbour Tools | Scheduled maintenance | We expect to be back at 06:00 UTC.
    Harbour Tools | Back shortly | Our engineers are working on the site.
    Harbour Tools | Nothing here | The content you requested does not exist.
    Port | Accès non autorisé | Votre adresse IP a été bloquée.
    Port | Nous revenons bientôt | Une opération de maintenance est en cours.
    بندر | دسترسی محدود شده است | آی‌پی شما مسدود شده است.
    Verification | Human verification needed | Slide the piece to finish the picture.
    Norrow | We're upgrading our systems | The shop will be back at 6 am.
    Norrow | Closed for a little while | We're doing some work on the website. Please come back in an hour.
    Norrow | We can't find that | It may have been moved or deleted.
    Norrow | This content isn't available right now | When this happens, it's usually because it was deleted.
    Norrow | Coming soon | Our new website is under construction.
    Norrow | That page is gone | Use the search box.
    Norrow | Kein Zugriff | Sie sind dazu nicht berechtigt.
    Norrow | Contrôle de sécurité | Veuillez cocher la case.
    Norrow | Böyle bir sayfa yok | Aramayı kullanın.
    Norrow | Gateway problem | The origin server did not respond in time.
    Norrow | Restricted | This site is only available in the United States.
    Norrow | Your session has ended | Please sign in again.
    Norrow | Ben jij een mens? | Vink het vakje aan.
    Norrow | Cette page n'est plus disponible | Retour à l'accueil.
    Norrow | Bakım çalışması | Sizlere daha iyi hizmet verebilmek için çalışıyoruz.
    Norrow | Ben robot değilim | Devam etmek için kutuyu işaretleyin.
    Norrow | 哎呀，页面不见了 | 返回首页
    Norrow | خطای ۴۰۴ | چنین صفحه‌ای نداریم.
    Norrow | من ربات نیستم | برای ادامه تیک بزنید.
"""
SERVERS_OWN = """
    Not Acceptable! | Not Acceptable! | No such representation. This error was generated by Mod_Security.
    Web Page Blocked | Web Page Blocked! | Client IP: 192.0.2.1
    Test Page for the Nginx HTTP Server on Fedora | Hello | The installation is done.
    Welcome to OpenResty! | Welcome to OpenResty! | Further configuration is required.
    Caddy works! | Congratulations! | Your web server is working.
    Apache Tomcat/9.0.58 | Apache Tomcat | You've successfully installed Tomcat.
    Domain Default page | Plesk | There is no Web site at this address.
    Norrow | | Database connection failed.
    Norrow | Hang tight! | We're making some improvements and will be back in a few minutes.
    Norrow | Wir sind gleich zurück | Wir arbeiten gerade an unserem Shop.
    Norrow | Estamos trabajando para mejorar | Volveremos en breve. Disculpe las molestias.
"""
HONEST = """
    Pool | Pool closed | The pool is closed for maintenance until 3 May.
    Lifts | Maintenance | Lift B is serviced on Mondays. Use lift A.
    Status | Service status | All systems operational. Scheduled maintenance on Sunday at 02:00.
    Status | Service status | The API is temporarily unavailable. We are investigating.
    Jobs | Vacancies | There are no vacancies at the moment. Please check back later.
    Tickets | Tickets | Sold out. Please try again later.
    Visas | Appointments | No appointments are available. Please try again later.
    Termine | Termine | Zurzeit sind keine Termine frei. Bitte versuchen Sie es später erneut.
    Drill | Cordless drill | This product is no longer available.
    Drill | Cordless drill | Temporarily unavailable
    Tenders | Tenders | No results found.
    Terms | Terms withdrawn | These terms no longer apply. A new edition will follow in May.
    Harbour Tools | We have closed | After forty years the yard has shut for good. Thank you all.
    Shop | Back soon | The blue kettle is back soon, at €49.
    Roads | Road closed | Access to the quay is restricted until Friday.
    Cafe 404 | Cafe 404 | Open daily from nine. Soup of the day: leek.
    Forbidden Planet | Forbidden Planet | Showing on Friday at 20:00. Tickets €9.
    Quiz | Are you a morning person? | Take our quiz and find out.
    Havuz | Havuz bakımı | Havuz 3 Mayıs'a kadar bakım nedeniyle kapalıdır.
    通知 | 电梯维护通知 | 二号电梯将于周一停运。
    Privacy | Privacy notice | We use logs to detect suspicious activity and keep them for 30 days.
    Help | Returns | If something went wrong with your order, send it back within 30 days.
    Norrow | Problem reports | Send problems with this website to the desk.
    Norrow | Verification | We verify each supplier once a year. See the page on audits.
    Norrow | Automated deliveries | Send a request by Friday to join.
    Norrow | Sorry, applications are closed | Please check back in September.
    Norrow | Registration unavailable | Registration opens on 3 May. Come back then.
    Norrow | Planned outage | The website will be unavailable on Sunday from 02:00 to 04:00.
    Norrow | Known problems | The export page is slow. We are working on a fix.
    Norrow | This page is not maintained | The rules of 2020 no longer apply.
    Norrow | Security checks | Bags are searched at the gate.
    Norrow | No step-free access | Use the east entrance until May.
    Norrow | Robots | Our robots weld frames. Request a quote.
    Norrow | Store maintenance | Our Leeds branch is shut for painting; we will be back on Monday.
    Norrow | Störungen | Zurzeit keine Störungen. Diese Seite wird laufend aktualisiert.
    Norrow | 身份验证 | 办理业务时请携带身份证。详情请访问柜台。
"""
SHELLS = [
    '<div id="root"></div><script src="/app.js"></script>',
    '<noscript>This app needs JavaScript enabled.</noscript><div id="app"></div><script></script>',
    '<app-root>Loading…</app-root><script src="/main.js"></script>',
    '<div class="spinner"></div><p>Please wait while we load your content</p><script src="/a.js"></script>',
    '<nav><a href="/">Start</a></nav><div id="root"></div><footer>© Harbour</footer><script></script>',
    '<div id="app"><p>Yükleniyor, lütfen bekleyin...</p></div><script src="/a.js"></script>',
    '<div id="app"><h1>{{ title }}</h1><p>{{ body }}</p></div><script src="/vue.js"></script>',
    '<iframe src="https://geo.captcha-delivery.com/captcha/?c=1"></iframe><p>example.com</p>',
    '<h1>example.com</h1><div class="cf-turnstile" data-sitekey="k"></div><script src="/t.js"></script>',
]


def rows(table):
    return [[part.strip() for part in line.split("|")] for line in table.strip().splitlines()]


def alone(title, heading, text):
    return f"<html><head><title>{title}</title></head><body><h1>{heading}</h1><p>{text}</p></body></html>"


def in_template(title, heading, text):
    menu = "".join(f'<a href="/{n}">Department {n}</a> ' for n in range(40))
    return (
        f"<html><head><title>{title}</title></head><body><header><nav>{menu}</nav></header>"
        f"<main><h1>{heading}</h1><p>{text}</p></main><footer><p>Harbour Tools, Quay 4, Hull</p></footer>"
    )


def reason(body, old=None, **options):
    error = error_page(version(body, **options), old and version(old, **options), Watch(URL, **options))
    return error and str(error)


@pytest.mark.parametrize("dress", [alone, in_template])
@pytest.mark.parametrize(
    ("row", "what"),
    [
        (("Just a moment...", "Verify you are human", "Ray ID: 81f3"), "a bot wall"),
        (("Norrow", "Access Denied", "You don't have permission to access this server."), "an access-denied"),
        (("Norrow", "Too many requests", "Please try again in a minute."), "a rate-limit notice"),
        (("Maintenance", "We will be back soon", "Down for maintenance."), "a maintenance notice"),
        (("Norrow", "Strona nie została znaleziona", "Ta strona nie istnieje."), "a not-found notice"),
        (("Norrow", "エラーが発生しました", "しばらくしてから再度お試しください。"), "an error notice"),
        (("Norrow", "This domain is for sale", "Buy this domain."), "a parked domain"),
    ],
)
def test_an_error_page_is_named_for_what_it_is(row, what, dress):
    assert reason(dress(*row), page(TERMS)).startswith(what)
    assert reason(dress(*row)).startswith(what)


def test_a_consent_page_is_not_the_page():
    text = "We use cookies to show adverts.</p><button>Reject</button><button>Accept all</button>"
    assert reason(alone("Norrow", "Before you continue", text), page(TERMS)).startswith("a consent notice")


def test_a_shell_that_keeps_its_menus_is_not_the_page():
    shell = in_template("Harbour Tools", "", "") + "<script src=/app.js></script>"
    assert "set render = true" in reason(shell, in_template("Harbour Tools", "Terms", TERMS))


@pytest.mark.parametrize(
    ("table", "olds", "is_error", "floor"),
    [
        (ERRORS, [None, page(TERMS)], True, 0.93),
        (REPLACING, [page(TERMS)], True, 0.9),
        (SERVERS_OWN, [None], True, 0.8),
        (HONEST, [None, page(TERMS)], False, 0.88),
    ],
    ids=["errors", "in a page's place", "a server's own", "honest"],
)
def test_most_invented_pages_are_judged_rightly(table, olds, is_error, floor):
    replies = [dress(*row) for row in rows(table) for dress in (alone, in_template)]
    right = [bool(reason(reply, old)) is is_error for reply in replies for old in olds]
    assert sum(right) / len(right) >= floor


@pytest.mark.parametrize("dress", [alone, in_template])
@pytest.mark.parametrize("row", rows(HONEST)[:8], ids=" ".join)
def test_a_short_honest_page_is_the_page(row, dress):
    assert reason(dress(*row)) is None
    assert reason(dress(*row), page(TERMS)) is None


def test_a_notice_under_the_heading_that_the_page_had_is_a_change():
    old = alone(
        "Harbour Tools", "Error codes", "E1 means that the door is open. E2 means that the tank is dry."
    )
    assert reason(alone("Harbour Tools", "Error codes", "We are having trouble with E3."), old) is None


def test_a_default_page_is_known_however_long_it_is():
    assert "default page" in reason(alone("Apache2 Debian Default Page: It works", "Apache2", TERMS * 6))
    assert reason(alone("Replacing the Apache2 default page", "Apache2", TERMS * 6)) is None


def test_a_health_page_may_say_that_it_is_ill():
    assert reason("<p>Database: error</p>", "<p>Database: up and running</p>") is None


@pytest.mark.parametrize(
    "row",
    [
        ("Harbour Tools", "Delivery suspended", "Deliveries to Ireland are temporarily unavailable. Sorry."),
        ("港口", "停水通知", "因管道维护，3月2日暂时停水，敬请谅解。"),
    ],
)
def test_a_notice_on_something_other_than_the_site_may_replace_a_page(row):
    assert reason(in_template(*row), page(TERMS)) is None


@pytest.mark.parametrize("body", SHELLS)
def test_a_shell_is_not_the_page(body):
    assert reason(f"<html><head><title>Harbour Tools</title></head><body>{body}</body></html>", page(TERMS))


def test_an_article_about_an_error_is_the_page():
    advice = "".join(
        f"<p>Step {n}: when the page is not found, look at rule {n} of the server.</p>" for n in range(50)
    )
    assert reason(alone("404 Not Found: causes and cures", "404 Not Found", advice)) is None


def test_a_notice_put_on_the_page_is_a_change():
    notice = "<p>Our website is down for maintenance on Sunday.</p>"
    assert reason(page(notice), page()) is None


def test_a_wall_is_known_through_a_selector():
    assert reason(alone("Just a moment...", "Verify you are human", "Ray ID: 81f3"), select=("h1",))


@pytest.mark.parametrize("layout", [page, older_page])
def test_most_of_the_content_going_is_noticed(layout):
    assert vanished(version(layout(TERMS)), version(layout()))
    assert not vanished(version(layout(TERMS)), version(layout(TERMS.replace("clean and ", ""))))
    assert not vanished(version(layout()), version(layout(TERMS)))


def test_a_status_line_may_tell_of_an_outage():
    old, new = (
        in_template("Status", "Status", text) for text in ("All systems operational.", "Major outage.")
    )
    assert reason(new, old) is None
