"""The scripts of the invented languages: what their words are made of, and the fonts that set them."""

import random
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Script:
    name: str
    onsets: str
    """A syllable is an onset and a rhyme. Both are lists with spaces between; `_` is the empty one."""
    rhymes: str
    fonts: tuple[str, ...] = ()
    """One for development and one held out. Empty for the book's main font."""
    right_to_left: bool = False
    opentype: str = ""
    """fontspec's name for it."""

    def word(self, chance: random.Random) -> str:
        parts = [self.onsets.split(), self.rhymes.split()] * chance.choice((1, 2, 2, 3))
        return unicodedata.normalize("NFC", "".join(map(chance.choice, parts)).replace("_", ""))


def _noto(name: str, onsets: str, rhymes: str) -> Script:
    return Script(name, onsets, rhymes, (f"Noto Serif {name}", f"Noto Sans {name}"), opentype=name)


LATIN = Script("Latin", "b d f fl g h k l m n p r s t v w y", "a e i o u an ir ul off")
ACCENTED = Script(
    "Accented", "k g c j ṭ ḍ ṇ t d n p b m y r l ḻ v ś ṣ s h ñ ṅ č ç", "a ā i ī u ū ṛ e é ö aṃ aḥ ọ"
)
IPA = Script("IPA", "p b t d k g ŋ ɲ ʃ ʒ ʔ θ ð ɣ β ɾ ɬ m n s l", "a e i o u ə ɛ ɔ ɪ ʊ ɨ ɯ ɑ æ ʌ aː")
STACKED = Script("Stacked", "b t͡ʃ k ŋ ɲ ɗ m n̥ t̪ l", "ɔ̃́ ɛ̀ ə̰̄ ẹ̀ ọ́ ɨ̈́ ɔ̌ː a˥˩ i ā́ u")
GREEK = Script("Greek", "β γ δ θ κ λ μ ν ξ π ρ σ τ φ χ ψ", "α ε η ι ο υ ω ά έ ή ό ῶ ᾶ")
CYRILLIC = Script("Cyrillic", "б в г д ж з к л м н п р с т ф х ц ч ш щ", "а е и о у ы э ю я ё ай ыь")
OTHERS = (
    _noto("Armenian", "բ գ դ զ թ ժ լ խ ծ կ հ ձ ղ ճ մ ն շ չ պ ջ ռ ս վ տ ր ց փ ք", "ա ե է ը ի ո ու"),
    _noto("Georgian", "ბ გ დ ვ ზ თ კ ლ მ ნ პ ჟ რ ს ტ ფ ქ ღ ყ შ ჩ ც ძ წ ჭ ხ ჯ", "ა ე ი ო უ"),
    _noto("Ethiopic", "ሀ ለ ሐ መ ሠ ረ ሰ ቀ በ ተ ነ አ ከ ወ ዘ የ ደ ገ ጠ ጸ ፈ", "ሉ ሚ ራ ሴ ቅ ቦ ት ን ዎ ዲ _"),
    _noto("Devanagari", "क ख ग च ज ट ड त द ध न प ब म य र ल व श स ह क्ष प्र स्त र्म द्ध ज़", "_ _ ा ि ी ु ू े ै ो ं ृ"),
    _noto("Bengali", "ক খ গ চ জ ট ত দ ধ ন প ব ম র ল শ স হ ক্ষ প্র স্ত র্ম", "_ _ া ি ী ু ে ৈ ো ৌ ং"),
    _noto("Tamil", "க ங ச ஞ ட ண த ந ப ம ய ர ல வ ழ ள ற ன", "_ ா ி ீ ு ூ ெ ே ை ொ ோ ்"),
    _noto("Thai", "ก ข ค ง จ ช ด ต ท น บ ป พ ฟ ม ย ร ล ว ส ห เก แม ไป โต", "า ิ ี ื ุ ู ัน ่า ้า ี่ ื้อ ำ ้ำ _"),
    Script(
        "Hebrew",
        "ב בּ ג ד ה ו ז ח ט י כּ ל מ נ ס ע פ צ ק ר שׁ שׂ ת",
        "_ _ _ ָ ַ ֵ ֶ ִי וֹ וּ ְ",
        ("Noto Serif Hebrew", "Ezra SIL"),
        right_to_left=True,
        opentype="Hebrew",
    ),
    Script(
        "Arabic",
        "ب ت ث ج ح خ د ذ ر ز س ش ص ط ع غ ف ق ك ل ل م ن ه أ",
        "_ _ _ ا ا و ي َ ِ ُ ّ ْ",
        ("Noto Naskh Arabic", "Scheherazade"),
        right_to_left=True,
        opentype="Arabic",
    ),
    Script(
        "Han",
        "山 水 火 木 人 日 月 田 石 竹 米 鱼 鸟 马 牛 羊 门 长 见 风",
        "子 头 儿 家 地 _ _",
        ("WenQuanYi Micro Hei", "WenQuanYi Micro Hei Mono"),
    ),
)
UNICODE = (ACCENTED, IPA, STACKED, GREEK, CYRILLIC, *OTHERS)
EIGHT_BIT = (ACCENTED, IPA, GREEK, CYRILLIC)
"""What pdfTeX sets."""
