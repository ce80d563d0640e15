"""Random text of the kinds that screens show: labels, prose, numbers, dates, prices and addresses."""

import random
import re
import string
from functools import cache
from pathlib import Path

from . import screens

ALPHABET = (
    " " + string.ascii_letters + string.digits + string.punctuation.replace("`", "")
    + "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßœąćčďęěğıłńňőřśşšťůűźżž"
    + "ÀÁÂÃÄÅÆÇÈÉÊËÍÎÏÑÓÔÕÖØÚÜĄĆČĘİŁŚŞŠŻŽ"
    + "€£¥₹₽₩¢°•©®™×¿¡«»±§"
)  # fmt: skip
# Shapes that the reader cannot tell apart are given one spelling.
FOLDED = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "−": "-", "·": "•", "…": "..."})
LANGUAGES = ["french", "ngerman", "spanish", "portuguese", "polish", "italian", "swedish"]
MONTHS = "January February March April May June July August September October November December".split()
DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
UNITS = "% % % km m kg g MB GB kB min h s ms ° °C °F mi lb ml kcal px dp x k K M".split()
KNOWN = frozenset(ALPHABET)


def is_readable(text: str) -> bool:
    return KNOWN.issuperset(text.translate(FOLDED))


@cache
def dictionary(language: str) -> list[str]:
    raw = Path("/usr/share/dict", language).read_bytes()
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        text = raw.decode("latin-1")
    entries = text.split()
    entries = random.Random(0).sample(entries, min(len(entries), 90_000))
    accented = language != "american-english"
    return [w for w in entries if len(w) < 12 and "'" not in w and is_readable(w) and accented != w.isascii()]


@cache
def screen_texts() -> list[str]:
    texts = {" ".join(node.get("text", "").split()) for s in screens.for_training() for node in s.nodes}
    return sorted(text for text in texts if text and is_readable(text))


@cache
def screen_words() -> list[str]:
    return [w for text in screen_texts() for w in text[:200].split() if re.fullmatch(r"[A-Za-z']{1,14}", w)]


def word() -> str:
    return random.choice(screen_words() if random.random() < 0.6 else dictionary("american-english"))


def recase(text: str) -> str:
    return random.choices([text, text[:1].upper() + text[1:], string.capwords(text), text.upper()], [2, 5, 2, 2])[0]


def label(most: int = 3) -> str:
    return " ".join(word().lower() for _ in range(random.randint(1, most))).capitalize()


def sentence(count: int) -> str:
    return " ".join(word().lower() + ("," if random.random() < 0.06 else "") for _ in range(count)).capitalize() + "."


def number() -> str:
    pick = random.randint
    whole = pick(0, 10 ** pick(1, 5))
    amount = random.choice(
        [f"{whole:,}.{pick(0, 99):02}", f"{whole},{pick(0, 99):02}", f"{whole:,}", f"{whole}.{pick(0, 9)}"]
    )
    sign, month = random.choice("$$$€€£¥₹₽₩¢"), random.choice(MONTHS)[: random.choice([3, 9])]
    divider = random.choice("/.-")
    return random.choice([
        amount, str(pick(0, 9)), str(pick(0, 99)), str(whole), f"{sign}{amount}", f"{amount} {sign}",
        f"{random.choice(['-', '+', '−'])}{random.choice(['', sign])}{amount}",
        f"{whole % 1000}{random.choice(['', ' '])}{random.choice(UNITS)}",
        f"{pick(0, 23)}:{pick(0, 59):02}{random.choice(['', ' AM', ' PM', ' pm', f':{pick(0, 59):02}'])}",
        f"{month} {pick(1, 31)}, {pick(1980, 2035)}", f"{random.choice(DAYS)[: random.choice([3, 9])]}, {pick(1, 31)} {month}",
        f"{pick(1, 31):02}{divider}{pick(1, 12):02}{divider}{pick(1980, 2035)}", f"({pick(0, 999)})", f"{pick(0, 20)}/{pick(1, 99)}",
        f"+{pick(1, 99)} ({pick(100, 999)}) {pick(100, 999)}-{pick(1000, 9999)}", f"v{pick(0, 12)}.{pick(0, 30)}.{pick(0, 9)}",
    ])  # fmt: skip


def address() -> str:
    host = f"{word().lower()}.{random.choice(['com', 'org', 'net', 'io', 'co.uk'])}"
    name = (
        word().lower()
        + random.choice(["", ".", "_"])
        + random.choice(["", word().lower(), str(random.randint(1, 999))])
    )
    return random.choice(
        [f"{name}@{host}", f"https://{host}/{name}", f"www.{host}", f"@{name}", f"#{name}", f"/{word()}/{name}"]
    )


def _punctuated() -> str:
    forms = ["{} {}:", "{} ({})", "{} & {}", "{} - {}", "{} – {}", "{}/{}", "{} / {}", "{}, {}", "{} {}?", "{} {}!", "{} {}…",
             "{} {}...", '{} "{}"', "{} “{}”", "{}’s {}", "{} • {}", "{} · {}", "{}: {}", "{} | {}", "{} {} *", "{}-{}",
             "{}. {}", "{} [{}]", "{} > {}", "{} + {}", "© {} {}", "{}® {}", "{}™ {}", "¿{} {}?", "{}; {}"]  # fmt: skip
    return random.choice(forms).format(word(), random.choice([word, word, number])())


def _scrambled() -> str:
    pool = random.choice([ALPHABET[1:], ALPHABET[1:94], ALPHABET[1:63], ALPHABET[1:63], ALPHABET[27:63]])
    return " ".join("".join(random.choices(pool, k=random.randint(1, 7))) for _ in range(random.randint(1, 3)))


def _foreign() -> str:
    accented = dictionary(random.choice(LANGUAGES))
    return " ".join(random.choice(accented) if random.random() < 0.7 else word() for _ in range(random.randint(1, 3)))


def _from_a_screen() -> str:
    parts = random.choice(screen_texts()).split()
    start = random.randrange(len(parts)) if len(parts) > 5 else 0
    return " ".join(parts[start : start + random.randint(1, 6)])


def line() -> str:
    """Any one line, in the mix that the reader learns from."""
    makers = {
        _from_a_screen: 22,
        lambda: recase(" ".join(word() for _ in range(random.randint(1, 4)))): 26,
        number: 14,
        lambda: " ".join(random.sample([word(), number(), word()], random.randint(2, 3))): 7,
        address: 4,
        lambda: recase(_punctuated()): 10,
        _scrambled: 8,
        lambda: recase(_foreign()): 8,
        lambda: random.choice(ALPHABET[1:63]): 2,
        lambda: random.choice(string.digits * 2 + "+=%#*/()×$€?"): 3,
        lambda: random.choice("•••*") * random.randint(2, 12): 0.5,
    }
    text = random.choices(list(makers), list(makers.values()))[0]()[:36].strip()
    return text if text and is_readable(text) else line()
