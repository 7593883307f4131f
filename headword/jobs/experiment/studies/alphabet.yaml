# MUDIDI: does a list of the language's letters help a model to read the page?
title: Stage 1 with and without the alphabet
stage: transcript
models:
  - gemini:gemini-3.1-pro-preview
  - gemini:gemini-3-flash-preview
  - openai:gpt-5.5
  - openrouter:anthropic/claude-opus-4.7
options:
  alphabet: [no, yes]
  hint: no
  transcript_effort: low
