// The scan, enlarged to one column, with the printed line marked and level with the line being corrected.

import { t } from "../i18n";
import { button, div, h } from "../shell/dom";
import { LARGEST_LINE_PX, lineHeight, type Print, type PrintedLine } from "../text/print";

const ZOOM = { step: 1.4, least: 0.5, most: 6 };
/** The marked line keeps this many CSS pixels from the pane's top and bottom. */
const EDGE_PX = 44;
const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

export interface Aim {
  readonly print: Print;
  readonly line: PrintedLine;
  /** False if the text's line has no print of its own, and this is the nearest. */
  readonly exact: boolean;
  /** The height in the window at which the line should stand. */
  readonly level: number;
  /** How far across the line the caret is, from 0 at the left to 1. */
  readonly across: number;
}

export class Scan {
  readonly element: HTMLElement;
  /** Called with a click's place, as shares of the scan's width and height. */
  onPoint: (x: number, y: number) => void = () => {};

  readonly #picture = h("img", { alt: t("The scan"), draggable: false });
  readonly #mark = h("div", { className: "hw-mark", hidden: true });
  readonly #sheet = div("hw-sheet", this.#picture, this.#mark);
  readonly #pane = div("hw-pane", this.#sheet);
  readonly #whole = button(t("Whole page"), () => this.#setWhole(!this.#isWhole));
  #aim: Aim | undefined;
  #isWhole = false;
  #zoom = 1;

  constructor(source: string, ...tools: HTMLElement[]) {
    const zoom = (text: string, title: string, factor: number) =>
      button(
        text,
        () => {
          this.#zoom = clamp(this.#zoom * factor, ZOOM.least, ZOOM.most);
          this.#draw();
        },
        { title },
      );
    const bar = div(
      "hw-scan-tools",
      this.#whole,
      zoom("−", t("Smaller"), 1 / ZOOM.step),
      zoom("+", t("Larger"), ZOOM.step),
      ...tools,
    );
    this.element = div("hw-scan", bar, this.#pane);
    this.#picture.onload = () => this.#draw();
    this.#sheet.onclick = ({ clientX, clientY }) => {
      const { left, top, width, height } = this.#picture.getBoundingClientRect();
      this.onPoint((clientX - left) / width, (clientY - top) / height);
    };
    this.setSource(source);
  }

  setSource(source: string): void {
    this.#picture.src = source;
  }

  follow(aim: Aim): void {
    this.#aim = aim;
    this.#draw();
  }

  #setWhole(whole: boolean): void {
    [this.#isWhole, this.#zoom] = [whole, 1];
    this.#whole.ariaPressed = String(whole);
    this.#draw();
  }

  #draw(): void {
    const [aim, pane] = [this.#aim, this.#pane];
    const following = aim && !this.#isWhole;
    this.#sheet.classList.toggle("hw-following", Boolean(following));
    if (aim) this.#drawMark(aim);
    if (!following) {
      const fitting = (pane.clientHeight * this.#picture.naturalWidth) / (this.#picture.naturalHeight || 1);
      this.#sheet.style.width = `${Math.min(pane.clientWidth, this.#isWhole ? fitting : Infinity) * this.#zoom}px`;
      return;
    }
    const [{ box, column }, unit] = [aim.line, lineHeight(aim.print)];
    const width = column.right - column.left + unit;
    const scale = Math.min(pane.clientWidth / width, LARGEST_LINE_PX / unit) * this.#zoom;
    this.#sheet.style.width = `${aim.print.width * scale}px`;
    // An enlarged line no longer fits, and is shown where the caret is.
    const spare = Math.max(width * scale - pane.clientWidth, 0);
    const x = ((column.left + column.right) / 2) * scale + (aim.across - 0.5) * spare;
    const [frame, sheet] = [pane.getBoundingClientRect(), this.#picture.getBoundingClientRect()];
    const level = clamp(aim.level, frame.top + EDGE_PX / 2, frame.top + pane.clientHeight - EDGE_PX / 2);
    pane.scrollBy(
      sheet.left + x - frame.left - pane.clientWidth / 2,
      sheet.top + ((box.top + box.bottom) / 2) * scale - level,
    );
  }

  #drawMark({ print, line: { box, column }, exact }: Aim): void {
    const unit = lineHeight(print);
    const rise = Math.abs(box.slope) * (box.right - box.left);
    const height = Math.max(box.bottom - box.top - rise, unit) + 0.1 * unit;
    const share = (pixels: number, of: number) => `${(100 * pixels) / of}%`;
    this.#mark.hidden = !exact;
    Object.assign(this.#mark.style, {
      left: share(column.left - unit / 4, print.width),
      width: share(column.right - column.left + unit / 2, print.width),
      top: share((box.top + box.bottom - height) / 2, print.height),
      height: share(height, print.height),
      rotate: `${Math.atan(box.slope)}rad`,
    });
  }
}
