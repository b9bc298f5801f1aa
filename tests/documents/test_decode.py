import gzip
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from watcher.documents.decode import as_utf8, codec_name, decode
from watcher.errors import PageError

TURKISH = "Teslimat süresi üç iş günüdür; değişiklik için çağrı merkezini arayın."
RUSSIAN = "Счёт нужно оплатить в течение тридцати дней после отгрузки товара."
JAPANESE = "お支払いは商品の発送から三十日以内にお願いします。"
LEGACY = [
    ("cp1252", "Die Gebühr beträgt 5 € und wird für größere Aufträge erhöht."),
    ("cp1252", "Le délai de paiement est fixé à trente jours après réception."),
    ("cp1252", "La información se envía el día 3 del próximo año."),
    ("cp1254", TURKISH),
    ("cp1250", "Płatność należy uregulować w ciągu trzydziestu dni od wysyłki."),
    ("iso8859-2", "Płatność należy uregulować w ciągu trzydziestu dni od wysyłki."),
    ("cp1250", "Splatnost faktury je třicet dní, později účtujeme úrok z prodlení ve výši zákonné sazby."),
    ("cp1251", RUSSIAN),
    ("koi8-r", RUSSIAN),
    ("cp1253", "Η πληρωμή γίνεται μέσα σε τριάντα ημέρες από την αποστολή."),
    ("cp1255", "יש לשלם את החשבונית בתוך שלושים יום ממועד המשלוח."),
    ("cp1256", "يجب دفع الفاتورة خلال ثلاثين يوما من تاريخ الشحن."),
    ("cp874", "กรุณาชำระเงินภายในสามสิบวันหลังจากวันที่ส่งสินค้า"),
    ("gbk", "我们在发货当天开具发票。货款须在三十天内付清。"),
    ("big5", "我們在發貨當天開具發票。貨款須在三十天內付清。"),
    ("shift_jis", JAPANESE),
    ("euc_jp", JAPANESE),
    ("euc_kr", "대금은 상품을 발송한 날부터 삼십 일 안에 지급해야 합니다."),
]


def read(body, content_type=None, override=None):
    return decode(body, content_type, override)


@pytest.mark.parametrize(("codec", "text"), LEGACY)
@pytest.mark.parametrize("claimed", [None, "nonsense", "right"])
def test_a_legacy_encoding_is_declared_or_found(codec, text, claimed):
    header = claimed and f"text/html; charset={codec if claimed == 'right' else claimed}"
    assert read(f"<p>{text}</p>".encode(codec), header) == f"<p>{text}</p>"


def test_a_mark_outranks_the_header_and_the_header_the_meta_tag():
    page = f'<meta charset="koi8-r">{RUSSIAN}'
    assert read(page.encode("koi8-r"), "text/html") == page
    assert read(page.encode("cp1251"), "text/html; charset=windows-1251") == page
    assert read(page.encode("utf-16"), "text/html; charset=windows-1251") == page


def test_the_watch_overrides_the_server_but_not_a_mark():
    assert read("чай".encode("koi8-r"), "text/html; charset=utf-8", "koi8-r") == "чай"
    assert read("чай".encode("utf-16"), None, "koi8-r") == "чай"
    assert read("Größe".encode("cp850"), None, "cp850") == "Größe"


@pytest.mark.parametrize("label", ["zlib", "rot13", "idna", "utf-7", "no such", "a\x00", "ç"])
def test_what_is_no_character_set_has_no_codec(label):
    assert codec_name(label) is None
    with pytest.raises(PageError, match="no known encoding"):
        read(b"text", None, label)


@pytest.mark.parametrize(
    "body",
    [
        random.Random(1).randbytes(5000),
        gzip.compress(b"<p>a</p>"),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        bytes(100),
    ],
)
def test_binary_data_is_not_text(body):
    with pytest.raises(PageError, match="binary"):
        read(body, "text/html; charset=utf-8")


@given(st.binary(max_size=200), st.none() | st.text(max_size=12), st.sampled_from([None, "utf-16", "gbk"]))
def test_decoding_gives_text_or_a_page_error(body, charset, override):
    try:
        text = read(body, charset and f"text/html; charset={charset}", override)
    except PageError:
        return
    assert text.encode().decode() == text  # no lone surrogate, which could not be stored


@pytest.mark.parametrize("content_type", [None, "text/html; charset=utf-8", "text/html; charset=latin1"])
@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("end", [b"", b"\xff.", b"\xe2\x82"])
def test_the_text_in_utf8_is_the_decoded_text(content_type, start, end):
    body = start + JAPANESE.encode() * 500 + end
    assert as_utf8(body, content_type) == decode(body, content_type).encode()


def test_binary_data_that_is_valid_utf8_is_refused():
    with pytest.raises(PageError, match="binary data"):
        as_utf8(b"a\x01\x02" * 100, "text/html; charset=utf-8")
