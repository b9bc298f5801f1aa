import codecs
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
    ("cp1252", "Delivery costs £5."),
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
    ("iso2022_jp", JAPANESE),
    ("euc_kr", "대금은 상품을 발송한 날부터 삼십 일 안에 지급해야 합니다."),
]


def read(body, content_type=None, override=None):
    return decode(body, content_type, override, html=True)


@pytest.mark.parametrize(("codec", "text"), LEGACY)
@pytest.mark.parametrize("claimed", [None, "utf-8", "iso-8859-1", "nonsense", "right"])
def test_a_legacy_encoding_is_found_whatever_the_header_says(codec, text, claimed):
    header = claimed and f"text/html; charset={codec if claimed == 'right' else claimed}"
    assert read(f"<p>{text}</p>".encode(codec), header) == f"<p>{text}</p>"


@pytest.mark.parametrize("claimed", ["iso-8859-1", "windows-1251", "gbk", "utf-16"])
@pytest.mark.parametrize("text", [TURKISH, RUSSIAN, JAPANESE])
def test_valid_utf8_wins_over_header_and_meta(text, claimed):
    page = f'<meta charset="{claimed}">{text}'
    assert read(page.encode(), f"text/html; charset={claimed}") == page


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("text", [TURKISH, RUSSIAN, JAPANESE * 20])
def test_wide_encodings_need_no_mark(codec, mark, text):
    page = f"<html><p>{text}</p></html>"
    assert read(f"{mark}{page}".encode(codec), "text/html; charset=utf-8") == page


def test_the_meta_tag_settles_what_the_letters_cannot():
    page = '<meta charset="iso-8859-15">Preis: 5 €'
    assert read(page.encode("iso8859-15"), "text/html; charset=iso-8859-1") == page


def test_a_wrong_legacy_header_is_overruled():
    assert read(RUSSIAN.encode("koi8-r"), "text/html; charset=windows-1251") == RUSSIAN


def test_one_stray_byte_leaves_the_rest_utf8():
    assert read(TURKISH.encode() + b" \xa9") == f"{TURKISH} ©"


def test_the_watch_overrides_the_server_but_not_a_mark():
    assert read("чай".encode("koi8-r"), "text/html; charset=utf-8", "koi8-r") == "чай"
    assert read("чай".encode("utf-16"), None, "koi8-r") == "чай"
    assert as_utf8(codecs.BOM_UTF8 + "чай".encode(), None, "koi8-r") == "чай".encode()


@pytest.mark.parametrize("label", ["zlib", "rot13", "idna", "utf-7", "no such", "a\x00", "ç"])
def test_what_is_no_character_set_has_no_codec(label):
    assert codec_name(label) is None
    with pytest.raises(PageError, match="no known encoding"):
        read(b"text", None, label)


@pytest.mark.parametrize(
    "body", [random.Random(1).randbytes(5000), gzip.compress(b"<p>a</p>"), b"\x89PNG\r\n", bytes(100)]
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


@pytest.mark.parametrize("before", range(16_380, 16_385))
def test_a_long_body_is_utf8_wherever_its_characters_fall(before):
    body = b"a" * before + "🫖".encode()
    assert as_utf8(body, "text/html; charset=koi8-r", None) == body
    assert as_utf8(body[:-1], None, None).decode().startswith("a" * before)
