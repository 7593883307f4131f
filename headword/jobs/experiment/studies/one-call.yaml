# Left open by MUDIDI: are two stages better than one call from the scan? One model does all the work.
title: Two stages against scan to MDF in one call
stage: fields
models: [gemini:gemini-3.1-pro-preview]
options:
  transcript: [predicted, none]
  alphabet: yes
  hint: no
  introduction: yes
  mdf_guidelines: yes
  fields_effort: high
