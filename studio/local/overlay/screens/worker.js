// Finds the print on another core, while Label Studio draws the text.

import { findPrint } from "./print.js";

onmessage = async ({ data: source, ports: [asker] }) => {
  asker.postMessage(findPrint(await createImageBitmap(await (await fetch(source)).blob())));
};
