// Label Studio copies all its feature flags whenever it asks about one, which it does many times for each span.
// A flag that is left out has the default value, so only the others need copying.

const settings = window.APP_SETTINGS;
if (settings?.feature_flags) {
  const usual = settings.feature_flags_default_value === true;
  const others = Object.entries(settings.feature_flags).filter(([, value]) => value !== usual);
  // A parsed object is quicker to copy than one that was built key by key.
  settings.feature_flags = JSON.parse(JSON.stringify(Object.fromEntries(others)));
}
