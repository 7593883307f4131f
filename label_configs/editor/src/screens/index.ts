import type { Kind } from "../model/codec";
import type { Content } from "../model/content";
import { FieldsScreen } from "./fields";
import { RulesScreen } from "./rules";
import type { Host, Screen } from "./screen";
import { TranscriptScreen } from "./transcript";

export const SCREENS: Record<Kind, new (host: Host, content: Content) => Screen> = {
  transcript: TranscriptScreen,
  rules: RulesScreen,
  fields: FieldsScreen,
};
