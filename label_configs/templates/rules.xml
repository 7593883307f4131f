<View className="hw-root">
  <Style>
    {% include "shared.css" %}

    .hw-root { --hw-scan: 50% }
    .hw-root .hw-rules textarea { font: 13px/1.5 monospace !important; height: calc(100vh - 220px) !important }
  </Style>
  <View className="hw-scan">
    <View className="hw-image">
      <Image name="pages" valueList="$pages" zoomControl="true" maxWidth="100%" maxHeight="calc(100vh - 220px)"/>
    </View>
  </View>
  <View className="hw-work">
    <View className="hw-banner"><Header size="5" value="$banner"/></View>
    <Header size="5" value="These rules say how the dictionary's entries are built. Correct them against the pages shown, keeping the indentation."/>
    <View className="hw-plain hw-banner"><Header size="5" value="Do not press Esc: it discards your typing."/></View>
    <View className="hw-notes"><TextArea name="notes" toName="pages" maxSubmissions="1"/></View>
    <View className="hw-rules">
      <TextArea name="rules" toName="pages" rows="2" editable="true" transcription="true" maxSubmissions="1" required="true"/>
    </View>
  </View>
</View>
