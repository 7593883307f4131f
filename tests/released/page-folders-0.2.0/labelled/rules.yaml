# The fields of this dictionary, one a line: the MDF marker, a colon, and what it holds here.
markers:
  lx: The word that opens an entry; one per entry
  hm: Tells apart headwords that are spelled alike; digits only
  ph: How the word is pronounced
  se: A derived word or phrase that is explained inside the entry
  ps: The word class, such as n. or v.t.
  sn: 'Opens a sense: 1, 2 or 1a'
  ge: A short translation in English
  de: A longer explanation of the meaning in English
  gn: A short translation in the national language
  xv: An example phrase or sentence in the headwords' language
  xe: The example's translation in English
  xn: The example's translation in the national language
  ue: When or by whom the word is used, in English
  sy: A word with the same meaning
  cf: Another headword to see or compare
  va: Another form or spelling of the word
  et: The older form that the word comes from
  pl: The plural form
  nt: A note that fits no other field
  ng: A note on grammar

# How to tell the fields apart, in plain sentences. Start each with a dash.
rules:
- An entry starts on a new line with its headword.
- The part of speech stands before the gloss.
- Senses are numbered. Each number is a field of its own.
- An example is followed by its translation.

# The book's abbreviations: as printed, a colon, and the meaning.
abbreviations:
  n.: noun
  v.: verb

# Printed signs that the export spells out, such as
#   - {printed: "~", means: "{headword}", markers: [xv, se]}
values:

# Markers to change in every new draft, such as
#   - {marker: de, becomes: ge}
relabel:
