// The names of selected features, to be read and copied.

/** A heading with a button that copies the list below it. @param {HTMLElement} list @param {(Node | string)[]} heading */
function namesBox(list, ...heading) {
  const copy = element("button", "", "Copy");
  // Unlike the clipboard's own interface, this also works in a notebook's frame.
  copy.onclick = () => {
    getSelection()?.selectAllChildren(list);
    document.execCommand("copy");
  };
  return element("div", "selection", element("p", "", ...heading, copy), element("div", "", list));
}

/** @param {HTMLElement} list @param {string[]} names */
function showNames(list, names) {
  list.replaceChildren();
  for (const name of names) list.append(element("li", "", name));
}

/** @param {Advice} advice */
function adviceBox({ headline, names, sentences }) {
  const list = element("ul");
  showNames(list, names);
  const reasons = element("ul", "reasons", ...sentences.map((sentence) => element("li", "", sentence)));
  return element("div", "advice", namesBox(list, element("span", "", headline)), reasons);
}

/** The chosen method's final selection, or a shorter list of its own. @param {Method[]} methods */
function selectionBox(methods) {
  const heading = element("span");
  const sizes = element("select");
  const list = element("ul");
  const chosen = () => ofChosenMethod(methods.map((method) => ({ ...method, method: method.name })));
  const showList = () => showNames(list, chosen().shorter[sizes.selectedIndex - 1] ?? chosen().selected ?? []);
  const show = () => {
    const { name, selected, shorter, final } = chosen();
    const count = `${withCommas(final.count)} feature${final.count === 1 ? "" : "s"}`;
    const found = final.count ? `Final selection of ${name}: ${count}` : `${name} found nothing`;
    heading.textContent = selected ? found : `${name} keeps every feature`;
    sizes.replaceChildren(new Option("in full"), ...shorter.map((names) => new Option(`cut to ${names.length}`)));
    sizes.hidden = shorter.length === 0;
    showList();
  };
  sizes.ariaLabel = "Length of the list";
  sizes.onchange = showList;
  methodMenu.addEventListener("change", show);
  show();
  return namesBox(list, heading, sizes);
}
