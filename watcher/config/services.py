"""What Apprise can reach. Asking Apprise takes most of a second, which no start can spare."""

# A scheme that is missing here still works: Apprise is then asked.
_SCHEMES = """
    46elks acs amqp amqps anypush apprise apprises aprs atalk awswhatsapp azure bale bark barks betterstack
    blink1 bluesky brevo bsky bulksms bulkvs burstsms callmebot callmemcp chanify clickatell clicksend cliq
    cm cups cupss d7sms dapnet dbus deltachat deltachats dingtalk discord dot eight00com elks emby embys
    enigma2 enigma2s evolution evolutions exotel fcm feishu firehydrant flock flowtriq flowtriqs fluxer
    fluxers form forms freemobile gchat gio github glib gnome goalert goalerts gorush gorushs gotify gotifys
    groundmail groupme growl guilded gupshup hassio hassios httpsms humhub humhubs ifttt ilert incidentio
    infobip instagram ipp ipps irc ircs jellyfin jellyfins jira join json jsons kakao kakaotalk kaleyra
    kavenegar kde klr kodi kodis kook kudosity kumulos lametric lametrics lark lauther lfg line macosx
    mailersend mailgun mailto mailtos mastodon mastodons matrix matrixs max misskey misskeys mmost mmosts
    mobilemessage mobilemsg mqtt mqtts msg91 msgbird ncloud nclouds nctalk nctalks nexmo nextmsg nostr
    notica noticas notifiarr notifico notificos notifly notifyapp notifyre ntfy ntfys o365 octopush onebot
    onebots onesignal opsgenie opsimate opsimates opush pagerduty pagertree parsep parseps pbul pinglet
    pinglets pingram pjet pjets plivo postmark pover prowl psafer psafers push pushdeer pushdeers pushed
    pushme pushplus pushward pushy qq qt reddit resend revolt revolts ringc rocket rockets rsyslog ryver
    schan sendgrid sendpulse serwersms ses session sessions seven sfr signal signalgrid signals signl4
    simplepush sinch slack smpp smpps smsc smseagle smseagles smsmanager smsmgr smstunnel smtp2go sns sogs
    sparetext sparetexts sparkpost spike splunk spugpush spush squadcast stackfield stoat stoats strmlabs
    synology synologys syslog taskade telegram telesign telnyx teltonika teltonikas textbee tgram threema
    toot toots trigv trigvs tweet twilio twist twitter vapid viber victorops vikunja vikunjas vk voipms
    vonage waha wahas webex wechat wecom wecombot whapi whatsapp windows wirepusher workflow workflows wpush
    wxpusher wxteams x xbmc xbmcs xmatters xml xmls xmpp xmpps youlmk zalo zcliq zohocliq zoom zulip
"""
SCHEMES = frozenset(_SCHEMES.split())

# Their own webhook addresses look like plain ones, but they do not take our JSON.
_CHAT_HOSTS = """
    alert.victorops.com anypush.app api.46elks.com api.ciscospark.com api.flock.com api.incident.io
    api.lfg.gm api.nextmsg.app api.powerplatform.com api.spike.sh api.wpush.cn callmebot.com
    chat.googleapis.com cliq.zoho.com cliq.zoho.eu cliq.zoho.in developer.lametric.com discord.com
    discordapp.com fluxer.app guilded.gg hooks.slack-gov.com hooks.slack.com inbots.zoom.us kookapp.cn
    logic.azure.com maker.ifttt.com n.tkte.ch notica.us ntfy.sh open.larksuite.com opu.sh
    push.getnotifyapp.com push.spug.dev pushplus.plus qmsg.zendee.cn qyapi.weixin.qq.com ryver.com
    signals.firehydrant.com squadcast.com stackfield.com webexapis.com webhooks.t2bot.io xmatters.com
    youlmk.com
"""
CHAT_HOSTS = tuple(_CHAT_HOSTS.split())
