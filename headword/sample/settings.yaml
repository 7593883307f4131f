languages:
  vernacular: {name: Oŋāri, tag: qaa}
  english: {name: English, tag: en}
alphabet: a ā b d e ē h i ī ɨ k l m n ñ ŋ o ō p r s š t ṭ u ū w y
guidelines: Headwords are bold. Parts of speech and examples are italic.
