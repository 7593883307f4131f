// The links that lead out of the editor.

import { t } from "../i18n";
import { serverUrl } from "../studio/api";
import { link } from "./dom";

/** In a new tab, so that the work stays on the screen. */
export const signInLink = () => link(t("Sign in again"), serverUrl("user/login/"), { target: "_blank" });

export const taskLink = (task: number) => link(t("Go to it"), `?task=${task}`);

export const homeLink = (text: string) => link(text, serverUrl("headword/"), { title: t("All dictionaries") });

const nextUrl = (dictionary: string) => serverUrl(`headword/dictionaries/${encodeURIComponent(dictionary)}/next`);

export const nextPageLink = (dictionary: string) => link(t("Next page"), nextUrl(dictionary));

/** `empty` names the stage whose queue has nothing for her, so that she is not sent back to it. */
export const goOnLink = (dictionary: string, empty = "") =>
  link(t("Go on with my work"), `${nextUrl(dictionary)}?empty=${empty}`);
