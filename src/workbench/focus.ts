/** When the focused element is removed or disabled, moves the focus to its nearest remaining ancestor in `root`. */
export function retainFocus(root: HTMLElement): void {
  /** The focused element, then its ancestors. */
  let path: HTMLElement[] = [];
  const recordPath = () => {
    path = [];
    for (let element = document.activeElement; element && root.contains(element); element = element.parentElement)
      path.push(element as HTMLElement);
  };
  // A click on the background clears the focus without a `focusin`.
  for (const type of ['focusin', 'click']) addEventListener(type, recordPath, true);

  const isUsable = (element: Element) => element.isConnected && !element.matches(':disabled');
  new MutationObserver(() => {
    const [focused] = path;
    if (!focused || isUsable(focused) || ![focused, document.body].includes(document.activeElement as HTMLElement))
      return;
    const ancestor = path.find(isUsable) as HTMLElement;
    if (!ancestor.hasAttribute('tabindex')) ancestor.tabIndex = -1;
    ancestor.focus({ preventScroll: true });
  }).observe(root, { subtree: true, childList: true, attributeFilter: ['disabled'] });
}
