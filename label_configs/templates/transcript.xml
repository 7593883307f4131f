{% set no_hotkey = "ctrl+alt+shift+f19" %}
{% set keys_in_a_row = 20 %}
<View className="hw-root{{ ' hw-rtl' if settings.right_to_left }}{% for style in settings.keep_styles %} hw-keeps-{{ style }}{% endfor %}">
  <Style>
    {% include "shared.css" %}

    .hw-top { order: -1 }
    .hw-root .lsf-hint { display: none }
    .hw-columns [data-testid=textarea-regions] textarea { min-height: 60vh }
    @supports (field-sizing: content) {
      .hw-root textarea { field-sizing: content; height: auto !important; min-height: 0 !important }
    }
    .hw-columns .lsf-text-area { display: flex; flex-wrap: wrap }
    .hw-columns form, .hw-columns [data-testid=textarea-regions] { width: 100% }
    .hw-columns form { order: 1 }
    .hw-columns [data-shortcut] {
      position: sticky; z-index: 2; width: {{ 100 / keys_in_a_row }}%; height: 26px; margin: 0 !important; padding: 0;
      font-size: 17px; line-height: 24px; text-align: center; background: #e8e8e8 !important
    }
    {# Each row stays in view below the one before. #}
    {% for first in range(0, tags|length + keys|length, keys_in_a_row) %}
    .hw-columns [data-shortcut]:nth-of-type(n + {{ first + 1 }}) { top: {{ 26 * loop.index0 }}px }
    {% endfor %}
    .hw-columns [data-shortcut]:nth-of-type(-n + {{ tags|length }}) { font-size: {{ 11 if tags[0]|length > 1 else 17 }}px }
    {# Label Studio would type the letter into a column that is not being edited. #}
    .hw-columns:not(:focus-within) [data-shortcut]:not(:active) {
      pointer-events: none; color: #aaa !important
    }
    .hw-columns [data-testid=textarea-counts] { display: none }
    .hw-row { display: flex; gap: 8px; align-items: center }
    .hw-row .lsf-text-area { flex: 1 }
  </Style>
  <View className="hw-scan">
    <View className="hw-image">
      <Image name="page" value="$image" zoomControl="true" maxWidth="100%" maxHeight="calc(100vh - 170px)"/>
    </View>
  </View>
  <View className="hw-work">
    <View className="hw-columns">
      <TextArea name="columns" toName="page" rows="2" editable="true" transcription="true" required="true"
                requiredMessage="Type the page's text, or tick: {{ no_text }}" placeholder="Add a missing column">
        {# Without a hotkey of its own, a shortcut is given a letter or digit, and typing that inserts it. #}
        {% for tag in tags %}
        <Shortcut value="{{ tag }}" hotkey="{{ no_hotkey }}"/>
        {% endfor %}
        {% for letter, shown in keys %}
        <Shortcut value="{{ letter }}" alias="{{ shown }}" hotkey="{{ no_hotkey }}"/>
        {% endfor %}
      </TextArea>
    </View>
    <View className="hw-row">
      <Header size="5" value="Footer"/>
      <TextArea name="footer" toName="page" rows="2" editable="true" transcription="true" maxSubmissions="1"/>
    </View>
    <TextArea name="comment" toName="page" editable="true" maxSubmissions="1" placeholder="Your notes on this page"/>
    {# The last open box takes the focus and the page scrolls to it, so the top of the screen comes last. #}
    <View className="hw-top">
      <View className="hw-banner"><Header size="5" value="$banner"/></View>
      <Header size="5" value="$page · Copy the scan exactly, one {{ 'row' if by_rows else 'printed line' }} per line. {{ tags[0] }}bold{{ tags[1] }} {{ tags[2] }}italic{{ tags[3] }}"/>
      <View className="hw-banner"><Header size="5" value="Do not press Esc: it discards your typing."/></View>
      <Choices name="no_text" toName="page" choice="multiple"><Choice value="{{ no_text }}" hotkey="{{ no_hotkey }}"/></Choices>
      <View className="hw-notes"><TextArea name="notes" toName="page" maxSubmissions="1"/></View>
      <View className="hw-row">
        <Header size="5" value="Header"/>
        <TextArea name="header" toName="page" rows="2" editable="true" transcription="true" maxSubmissions="1"/>
      </View>
    </View>
  </View>
</View>
