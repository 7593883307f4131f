<View className="hw-root{{ ' hw-rtl' if settings.right_to_left }}{% for style in settings.keep_styles %} hw-keeps-{{ style }}{% endfor %}">
  <Style>
    {% include "shared.css" %}

    .hw-bar { position: sticky; top: 0; z-index: 3; background: var(--color-neutral-background) }
    .hw-labels { max-height: 92px; overflow-y: auto }
    .hw-labels .lsf-label { margin: 0 4px 2px 0; height: 21px; padding: 0 3px; font-size: 13px }
    .hw-labels .lsf-label small { font-size: 11px; opacity: 0.75 }
    .hw-labels .lsf-label__hotkey {
      margin-left: 4px; padding: 0 3px; font: bold 12px/15px monospace; opacity: 1;
      color: #222; background: #fff; border: 1px solid #999; border-radius: 3px
    }
    .hw-link .lsf-htx-richtext { font-size: 13px }
    .hw-column { display: block; border-top: 1px dashed #999 }
    .hw-labels .lsf-labels { margin: 0 }
    .hw-tools { display: flex; gap: 8px; height: 34px; align-items: center }
    .hw-value :is(input, [data-testid=htx-textbox-content]) { height: 28px; min-height: 0; padding-block: 2px }
    .hw-value [data-testid=textarea-submit-section] { display: none }
    .hw-find { flex: 0 0 150px }
    .hw-value { flex: 1 }
    .hw-text .lsf-htx-richtext {
      white-space: pre-wrap; direction: {{ "rtl" if settings.right_to_left else "ltr" }};
      font: var(--hw-font)
    }
    .htx-highlight, .htx-highlight::after { unicode-bidi: isolate; pointer-events: auto }
    .hw-text .htx-highlight::after { font: 10px/1 sans-serif; white-space: nowrap; direction: ltr }
    {# The stock caption is the span's number and marker. #}
    {% for label in labels %}
    .htx-highlight[data-label$=":{{ label.code }}"]::after { content: "{{ label.caption }}" }
    {% endfor %}
    .htx-highlight[data-label$=":entry"] { background: none !important; pointer-events: none }
    .htx-highlight[data-label$=":entry"]::after { display: none }
    .htx-highlight[data-label$=":entry"]::before { content: "▶ "; font-weight: bold; pointer-events: auto }
  </Style>
  <View className="hw-scan">
    <View className="hw-image">
      <Image name="page" value="$image" zoomControl="true" maxWidth="100%" maxHeight="calc(100vh - 170px)"/>
    </View>
  </View>
  <View className="hw-work">
    <View className="hw-banner"><Header size="5" value="$banner"/></View>
    <Header size="5" value="$page · Click a part, then a label. To add one, choose a label, then drag. Backspace removes."/>
    <View className="hw-link"><HyperText name="link" value="$link" inline="true" clickableLinks="true" selectionEnabled="false"/></View>
    <View className="hw-notes"><TextArea name="notes" toName="text" maxSubmissions="1"/></View>
    <View className="hw-bar">
      <View className="hw-labels">
        <Labels name="field" toName="text">
          <Label value="entry" html="▶ new entry" hotkey="n" background="#000000" hint="Lies over an entry's first field"/>
          {% for label in labels %}
          <Label value="{{ label.code }}" html="{{ label.name|e|forceescape }} &lt;small&gt;\{{ label.code }}&lt;/small&gt;" hint="{{ label.hint }}"
                 background="{{ label.colour }}" hotkey="{{ label.hotkey }}"/>
          {% endfor %}
          <Label value="restricted" html="restricted" background="#000000" hotkey="ctrl+alt+shift+f19"
                 hint="Lies over any part of an entry, and keeps the entry out of public files"/>
        </Labels>
      </View>
      <View className="hw-tools">
        <View className="hw-find"><Filter name="find" toName="field" hotkey="shift+f" minlength="1" placeholder="Find a label"/></View>
        <View className="hw-value">
          <TextArea name="value" toName="text" perRegion="true" editable="true" maxSubmissions="1" placeholder="Value, if not as printed"/>
        </View>
      </View>
    </View>
    <View className="hw-text"><HyperText name="text" value="$html" inline="true" showLabels="true"/></View>
    <TextArea name="comment" toName="text" editable="true" maxSubmissions="1" placeholder="Your notes on this page"/>
    {# For the editor: where it puts the text once a letter is fixed, and the palette for doing that. #}
    <View className="hw-hidden">
      <TextArea name="fixed_text" toName="text">
        {% for letter, shown in keys %}
        <Shortcut value="{{ letter }}" alias="{{ shown }}" hotkey="ctrl+alt+shift+f19"/>
        {% endfor %}
      </TextArea>
    </View>
  </View>
</View>
